// The parts of <type_traits> that kernel templates use.
namespace std {
template <class T, T Value> struct integral_constant {
    typedef T value_type;
    typedef integral_constant type;
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
    constexpr T operator()() const { return Value; }
};

template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <class A, class B> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;

template <bool Holds, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool Holds, class T = void> using enable_if_t = typename enable_if<Holds, T>::type;

template <bool Holds, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool Holds, class A, class B> using conditional_t = typename conditional<Holds, A, B>::type;

#define CHANGE(name, result)                                                                                           \
    template <class T> struct name { typedef result type; };                                                           \
    template <class T> using name##_t = typename name<T>::type;
#define STRIP(name, pattern) template <class T> struct name<pattern> { typedef T type; };

CHANGE(remove_const, T) STRIP(remove_const, const T)
CHANGE(remove_volatile, T) STRIP(remove_volatile, volatile T)
CHANGE(remove_cv, remove_const_t<remove_volatile_t<T>>)
CHANGE(remove_reference, T) STRIP(remove_reference, T &) STRIP(remove_reference, T &&)
CHANGE(remove_cvref, remove_cv_t<remove_reference_t<T>>)
CHANGE(remove_pointer, T) STRIP(remove_pointer, T *) STRIP(remove_pointer, T *const)
template <class T> T __kc_decayed(T);
CHANGE(decay, decltype(__kc_decayed(declval<T>())))

template <class A, class B> struct common_type { typedef decay_t<decltype(true ? declval<A>() : declval<B>())> type; };
template <class A, class B> using common_type_t = typename common_type<A, B>::type;

// What kc knows of each arithmetic type.
template <class T> struct __kc_number { enum { is_integer, is_float = 0, is_signed = 0 }; };
#define NUMBER(T, integer, Signed, Unsigned)                                                                           \
    template <> struct __kc_number<T> {                                                                                \
        enum { is_integer = integer, is_float = !integer, is_signed = (T)-1 < 0 };                                     \
        typedef Signed signed_type;                                                                                    \
        typedef Unsigned unsigned_type;                                                                                \
    };
#define INTEGERS(T) NUMBER(signed T, 1, signed T, unsigned T) NUMBER(unsigned T, 1, signed T, unsigned T)
INTEGERS(char) INTEGERS(short) INTEGERS(int) INTEGERS(long) INTEGERS(long long)
NUMBER(char, 1, signed char, unsigned char) NUMBER(bool, 1, void, void) NUMBER(float, 0, void, void) NUMBER(double, 0, void, void)

CHANGE(make_signed, typename __kc_number<remove_cv_t<T>>::signed_type)
CHANGE(make_unsigned, typename __kc_number<remove_cv_t<T>>::unsigned_type)

#define TEST(name, ...)                                                                                                \
    template <class T> struct name : bool_constant<(__VA_ARGS__)> {};                                                  \
    template <class T> constexpr bool name##_v = name<T>::value;

TEST(is_integral, __kc_number<remove_cv_t<T>>::is_integer)
TEST(is_floating_point, __kc_number<remove_cv_t<T>>::is_float)
TEST(is_signed, __kc_number<remove_cv_t<T>>::is_signed)
TEST(is_unsigned, is_integral_v<T> && !is_signed_v<T>)
TEST(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
TEST(is_void, is_same_v<remove_cv_t<T>, void>)
TEST(is_const, !is_same_v<remove_const_t<T>, T>)
TEST(is_pointer, !is_same_v<remove_pointer_t<remove_cv_t<T>>, remove_cv_t<T>>)
TEST(is_reference, !is_same_v<remove_reference_t<T>, T>)
} // namespace std
