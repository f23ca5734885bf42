// Comes before each file that JavaCPP generates. They measure UTF-16 text with traits that LLVM's C++ library, which
// zig uses, has not had since version 19.

#include <string>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION >= 190000
template <> struct std::char_traits<unsigned short> {
    static size_t length(const unsigned short *text) {
        size_t count = 0;
        while (text[count] != 0) {
            count++;
        }
        return count;
    }
};
#endif
