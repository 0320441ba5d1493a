// Loads the plug-in named on the command line, and calls its print_numbers().
#include <cstdio>

#include <dlfcn.h>

int main(int argc, char** argv) {
  void* plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (plugin == nullptr) {
    std::puts(argc == 2 ? dlerror() : "usage: load_plugin FILE");
    return 1;
  }
  reinterpret_cast<void (*)()>(dlsym(plugin, "print_numbers"))();
}
