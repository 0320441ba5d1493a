// Printing dtypes and arrays. xtensor lays out the rows.
#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/xtensor_view.hpp>

#include <algorithm>
#include <locale>
#include <ostream>
#include <sstream>
#include <string>

#if __has_include(<xtensor/io/xio.hpp>)
#include <xtensor/io/xio.hpp>
#else
#include <xtensor/xio.hpp>
#endif

namespace tapegrad {

std::ostream& operator<<(std::ostream& out, DType dtype) { return out << name_of(dtype); }

std::ostream& operator<<(std::ostream& out, const Array& array) {
  if (array.numel() == 0) return out << "[]";
  std::ostringstream rows;
  rows.imbue(std::locale::classic());
  rows.precision(out.precision());
  with_type(array.dtype(), [&]<class T>() {
    if (array.rank() == 0) {
      rows.setf(out.flags(), std::ios::floatfield);
      rows << *array.data<T>();
    } else {
      rows << xtensor_view(array.data<T>(), array.shape(), array.strides());
    }
  });
  std::string text = rows.str();
  std::replace(text.begin(), text.end(), '{', '[');
  std::replace(text.begin(), text.end(), '}', ']');
  return out << text;
}

}  // namespace tapegrad
