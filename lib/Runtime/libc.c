/* libc.c - Models of the C library.
 *
 * ts-cc carries this file, and lowers a function from it where a program has no
 * definition of its own. Each keeps to what the standard promises, and no more.
 */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef unsigned char byte;
#define NULL ((void *)0)
#define EOF (-1)
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34

/* The primitives, which the front end knows. */
int __ts_any_int(void);
byte __ts_any_byte(void);
_Bool __ts_any_bool(void);
size_t __ts_any_size(void);
/* A block of the heap: with any bytes, or with zeros. */
void *__ts_allocate(size_t size), *__ts_allocate_zeros(size_t size);
/* An object that is never freed. */
void *__ts_allocate_static(size_t size);
void __ts_release(void *block);
void __ts_copy(void *to, const void *from, size_t length);
void __ts_fill(void *to, byte value, size_t length);
/* Of the object that a pointer points into. */
ptrdiff_t __ts_size(const void *), __ts_offset(const void *);
_Bool __ts_is_live(const void *), __ts_is_writable(const void *);
_Bool __ts_same(const void *, const void *);
/* A run that breaks the first fails, and one that breaks the second is unknown. */
void __ts_require(_Bool, const char *), __ts_doubt(_Bool, const char *);
void __VERIFIER_assume(_Bool);

/* <errno.h> */

/* No file defines it, so a function with no body may write it too. */
extern int __ts_errno;
int *__errno_location(void) { return &__ts_errno; }

/* A call that may fail. It leaves any number in errno if it does. */
static _Bool succeeds(void) {
  if (__ts_any_bool())
    return 1;
  __ts_errno = __ts_any_int();
  return 0;
}

/* <stdlib.h>: allocation */

static _Bool has_room(size_t size) {
  if (!MALLOC_MAY_FAIL) {
    __VERIFIER_assume((ptrdiff_t)size >= 0);
    return 1;
  }
  if ((ptrdiff_t)size >= 0 && __ts_any_bool())
    return 1;
  __ts_errno = ENOMEM;
  return 0;
}

void *malloc(size_t size) {
  return has_room(size) ? __ts_allocate(size) : NULL;
}

void *calloc(size_t count, size_t size) {
  /* A product that wraps asks for too much. */
  if (!has_room(size && count > __SIZE_MAX__ / size ? __SIZE_MAX__ : 0))
    return NULL;
  __VERIFIER_assume(MALLOC_MAY_FAIL || (ptrdiff_t)(count * size) >= 0);
  return (ptrdiff_t)(count * size) >= 0 ? __ts_allocate_zeros(count * size) : NULL;
}

void free(void *block) {
  if (block)
    __ts_release(block);
}

void *realloc(void *block, size_t size) {
  if (block && !size) {
    __ts_release(block);
    return NULL;
  }
  if (!has_room(size))
    return NULL;
  void *moved = __ts_allocate(size);
  if (block) {
    size_t old = __ts_size(block);
    __ts_copy(moved, block, old < size ? old : size);
    __ts_release(block);
  }
  return moved;
}

void *aligned_alloc(size_t alignment, size_t size) {
  __ts_doubt(alignment <= 16, "an alignment of over 16 bytes");
  return malloc(size);
}

/* <string.h> */

void *memmove(void *to, const void *from, size_t length) {
  __ts_copy(to, from, length);
  return to;
}

void *memcpy(void *to, const void *from, size_t length) {
  ptrdiff_t apart = __ts_offset(to) - __ts_offset(from);
  /* Compilers copy a struct to itself in this way. */
  __ts_require(!__ts_same(to, from) || !apart || (size_t)(apart < 0 ? -apart : apart) >= length,
               "the two sides of this memcpy overlap");
  __ts_copy(to, from, length);
  return to;
}

void *memset(void *to, int value, size_t length) {
  __ts_fill(to, value, length);
  return to;
}

void bzero(void *to, size_t length) { __ts_fill(to, 0, length); }
void explicit_bzero(void *to, size_t length) { __ts_fill(to, 0, length); }

/* Only the sign of a comparison is promised. */
static int with_sign_of(int difference) {
  int result = __ts_any_int();
  if (difference > 0)
    return result > 0 ? result : 1;
  return result < 0 ? result : -1;
}

int memcmp(const void *first, const void *second, size_t length) {
  const byte *a = first, *b = second;
  /* All of both may be read, wherever they differ. */
  if (length)
    (void)(a[length - 1] + b[length - 1]);
  for (size_t i = 0; i < length; i++)
    if (a[i] != b[i])
      return with_sign_of(a[i] - b[i]);
  return 0;
}

void *memchr(const void *bytes, int wanted, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (((const byte *)bytes)[i] == (byte)wanted)
      return (byte *)bytes + i;
  return NULL;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    length++;
  return length;
}

int strncmp(const char *a, const char *b, size_t limit) {
  for (size_t i = 0; i < limit; i++) {
    if (a[i] != b[i])
      return with_sign_of((byte)a[i] - (byte)b[i]);
    if (!a[i])
      break;
  }
  return 0;
}

int strcmp(const char *a, const char *b) {
  for (size_t i = 0;; i++) {
    if (a[i] != b[i])
      return with_sign_of((byte)a[i] - (byte)b[i]);
    if (!a[i])
      return 0;
  }
}

char *strcpy(char *to, const char *from) {
  return memcpy(to, from, strlen(from) + 1);
}

char *stpcpy(char *to, const char *from) {
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

char *strncpy(char *to, const char *from, size_t room) {
  size_t length = strnlen(from, room);
  memcpy(to, from, length);
  __ts_fill(to + length, 0, room - length);
  return to;
}

char *strcat(char *to, const char *from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, limit);
  memcpy(end, from, length);
  end[length] = 0;
  return to;
}

char *strchr(const char *text, int wanted) {
  for (size_t i = 0;; i++) {
    if (text[i] == (char)wanted)
      return (char *)text + i;
    if (!text[i])
      return NULL;
  }
}

char *strrchr(const char *text, int wanted) {
  char *last = NULL;
  for (size_t i = 0;; i++) {
    if (text[i] == (char)wanted)
      last = (char *)text + i;
    if (!text[i])
      return last;
  }
}

size_t strspn(const char *text, const char *set) {
  size_t length = 0;
  while (text[length] && strchr(set, text[length]))
    length++;
  return length;
}

size_t strcspn(const char *text, const char *set) {
  size_t length = 0;
  while (!strchr(set, text[length]))
    length++;
  return length;
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part);; text++) {
    if (!strncmp(text, part, length))
      return (char *)text;
    if (!*text)
      return NULL;
  }
}

char *strtok_r(char *text, const char *separators, char **rest) {
  text = text ? text : *rest;
  text += strspn(text, separators);
  *rest = text + strcspn(text, separators);
  if (!*text)
    return NULL;
  if (**rest)
    *(*rest)++ = 0;
  return text;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (copy) {
    __ts_copy(copy, text, length);
    copy[length] = 0;
  }
  return copy;
}

char *strdup(const char *text) { return strndup(text, __SIZE_MAX__); }

/* <ctype.h>, in the C locale. Truth is any number but zero, as in glibc. */

#define IS_WITHIN(c, low, high) ((c) >= (low) && (c) <= (high))
#define IS_UPPER(c) IS_WITHIN(c, 'A', 'Z')
#define IS_LOWER(c) IS_WITHIN(c, 'a', 'z')
#define IS_ALPHA(c) (IS_UPPER(c) || IS_LOWER(c))
#define IS_DIGIT(c) IS_WITHIN(c, '0', '9')
#define IS_ALNUM(c) (IS_ALPHA(c) || IS_DIGIT(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) || IS_WITHIN(c, 'a', 'f') || IS_WITHIN(c, 'A', 'F'))
#define IS_SPACE(c) ((c) == ' ' || IS_WITHIN(c, '\t', '\r'))
#define IS_BLANK(c) ((c) == ' ' || (c) == '\t')
#define IS_CNTRL(c) (IS_WITHIN(c, 0, 31) || (c) == 127)
#define IS_PRINT(c) IS_WITHIN(c, ' ', '~')
#define IS_GRAPH(c) IS_WITHIN(c, '!', '~')
#define IS_PUNCT(c) (IS_GRAPH(c) && !IS_ALNUM(c))

static int as_truth(_Bool holds) {
  int some = __ts_any_int();
  return !holds ? 0 : some ? some : 1;
}

int isupper(int c) { return as_truth(IS_UPPER(c)); }
int islower(int c) { return as_truth(IS_LOWER(c)); }
int isalpha(int c) { return as_truth(IS_ALPHA(c)); }
int isdigit(int c) { return as_truth(IS_DIGIT(c)); }
int isalnum(int c) { return as_truth(IS_ALNUM(c)); }
int isxdigit(int c) { return as_truth(IS_XDIGIT(c)); }
int isspace(int c) { return as_truth(IS_SPACE(c)); }
int isblank(int c) { return as_truth(IS_BLANK(c)); }
int iscntrl(int c) { return as_truth(IS_CNTRL(c)); }
int isprint(int c) { return as_truth(IS_PRINT(c)); }
int isgraph(int c) { return as_truth(IS_GRAPH(c)); }
int ispunct(int c) { return as_truth(IS_PUNCT(c)); }
int toupper(int c) { return IS_LOWER(c) ? c - 32 : c; }
int tolower(int c) { return IS_UPPER(c) ? c + 32 : c; }

/* The table that glibc's macros read, in a file that was preprocessed. */
#define CLASS_BIT(holds, bit) ((holds) << (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? (bit) : (bit) ^ 8))
#define CLASSES(c)                                                             \
  CLASS_BIT(IS_UPPER(c), 0) | CLASS_BIT(IS_LOWER(c), 1) | CLASS_BIT(IS_ALPHA(c), 2) | \
  CLASS_BIT(IS_DIGIT(c), 3) | CLASS_BIT(IS_XDIGIT(c), 4) | CLASS_BIT(IS_SPACE(c), 5) | \
  CLASS_BIT(IS_PRINT(c), 6) | CLASS_BIT(IS_GRAPH(c), 7) | CLASS_BIT(IS_BLANK(c), 8) | \
  CLASS_BIT(IS_CNTRL(c), 9) | CLASS_BIT(IS_PUNCT(c), 10) | CLASS_BIT(IS_ALNUM(c), 11)

const unsigned short **__ctype_b_loc(void) {
  static unsigned short classes[384];
  static const unsigned short *table;
  if (!table)
    for (int c = 0; c < 128; c++)
      classes[128 + c] = CLASSES(c);
  table = classes + 128;
  return &table;
}

/* <stdlib.h>: numbers, sorting and chance */

static int digit_value(int c) {
  return IS_DIGIT(c) ? c - '0' : IS_ALPHA(c) ? (c | 32) - 'a' + 10 : 36;
}

/* The magnitude of the number at text, and whether it is negative or too long. */
static unsigned long long parse_magnitude(const char *text, char **end, int base, _Bool *is_negative, _Bool *overflows) {
  const char *next = text, *last = text;
  unsigned long long magnitude = 0;
  *is_negative = *overflows = 0;
  if (base < 0 || base == 1 || base > 36) {
    __ts_errno = EINVAL;
    return 0;
  }
  while (IS_SPACE(*next))
    next++;
  if (*next == '-' || *next == '+')
    *is_negative = *next++ == '-';
  if ((base == 0 || base == 16) && next[0] == '0' && (next[1] | 32) == 'x' && IS_XDIGIT(next[2])) {
    next += 2;
    base = 16;
  } else if (base == 0) {
    base = *next == '0' ? 8 : 10;
  }
  for (; digit_value(*next) < base; last = ++next) {
    *overflows |= magnitude > (~0ULL - digit_value(*next)) / base;
    magnitude = magnitude * base + digit_value(*next);
  }
  if (end)
    *end = (char *)last;
  return magnitude;
}

static unsigned long long parse_unsigned(const char *text, char **end, int base, unsigned long long greatest) {
  _Bool is_negative, overflows;
  unsigned long long magnitude = parse_magnitude(text, end, base, &is_negative, &overflows);
  if (!overflows && magnitude <= greatest)
    return is_negative ? -magnitude : magnitude;
  __ts_errno = ERANGE;
  return greatest;
}

static long long parse_signed(const char *text, char **end, int base, unsigned long long greatest) {
  _Bool is_negative, overflows;
  unsigned long long magnitude = parse_magnitude(text, end, base, &is_negative, &overflows);
  if (overflows || magnitude > greatest + is_negative) {
    __ts_errno = ERANGE;
    magnitude = greatest + is_negative;
  }
  return is_negative ? -magnitude : magnitude;
}

long strtol(const char *text, char **end, int base) { return parse_signed(text, end, base, __LONG_MAX__); }
long long strtoll(const char *text, char **end, int base) { return parse_signed(text, end, base, __LONG_LONG_MAX__); }
unsigned long strtoul(const char *text, char **end, int base) { return parse_unsigned(text, end, base, ~0UL); }
unsigned long long strtoull(const char *text, char **end, int base) { return parse_unsigned(text, end, base, ~0ULL); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  if (count < 2)
    return;
  byte held[size];
  for (size_t sorted = 1; sorted < count; sorted++)
    for (size_t i = sorted; i > 0; i--) {
      byte *later = (byte *)base + i * size, *earlier = later - size;
      int order = compare(earlier, later);
      /* Equal elements may end up either way round. */
      if (order < 0 || (order == 0 && !__ts_any_bool()))
        break;
      __ts_copy(held, later, size);
      __ts_copy(later, earlier, size);
      __ts_copy(earlier, held, size);
    }
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  for (size_t low = 0; low < count;) {
    size_t middle = low + (count - low) / 2;
    void *element = (byte *)base + middle * size;
    int order = compare(key, element);
    if (order == 0)
      return element;
    if (order < 0)
      count = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

int rand(void) { return __ts_any_int() & __INT_MAX__; }
long random(void) { return __ts_any_int() & __INT_MAX__; }
void srand(unsigned seed) {}

static char *make_string(void) {
  size_t length = __ts_any_size();
  __VERIFIER_assume(length < 1 << 20);
  char *text = __ts_allocate_static(length + 1);
  text[length] = 0;
  return text;
}

char *getenv(const char *name) {
  strlen(name);
  return __ts_any_bool() ? make_string() : NULL;
}

/* <math.h>. The front end has fabs, copysign and the tests of class. */

static float fail_domain(void) {
  __ts_errno = EDOM;
  return __builtin_nanf("");
}

/* From `whole` on, a number has no fraction. */
#define ROUNDING(type, f, whole)                                               \
  type trunc##f(type x) {                                                      \
    return __builtin_fabs##f(x) < whole ? __builtin_copysign##f((long long)x, x) : x; \
  }                                                                            \
  type floor##f(type x) { type t = trunc##f(x); return t > x ? t - 1 : t; }    \
  type ceil##f(type x) { type t = trunc##f(x); return t < x ? t + 1 : t; }     \
  type round##f(type x) {                                                      \
    type t = trunc##f(x);                                                      \
    return __builtin_fabs##f(x - t) >= 0.5f ? t + __builtin_copysign##f(1, x) : t; \
  }                                                                            \
  type rint##f(type x) {                                                       \
    type size = __builtin_fabs##f(x);                                          \
    return size < whole ? __builtin_copysign##f(size + whole - whole, x) : x;  \
  }                                                                            \
  type nearbyint##f(type x) { return rint##f(x); }                             \
  long lrint##f(type x) { return rint##f(x); }                                 \
  long lround##f(type x) { return round##f(x); }                               \
  long long llrint##f(type x) { return rint##f(x); }                           \
  long long llround##f(type x) { return round##f(x); }                         \
  type modf##f(type x, type *part) {                                           \
    *part = trunc##f(x);                                                       \
    return __builtin_copysign##f(__builtin_isinf(x) ? 0 : x - *part, x);       \
  }                                                                            \
  /* Either of two zeros may be taken. */                                      \
  type fmin##f(type x, type y) { return x < y || y != y || (x == y && __ts_any_bool()) ? x : y; } \
  type fmax##f(type x, type y) { return x > y || y != y || (x == y && __ts_any_bool()) ? x : y; } \
  type fdim##f(type x, type y) { return x <= y ? 0 : x - y; }                  \
  /* Each subtraction is exact. */                                             \
  type fmod##f(type x, type y) {                                               \
    type rest = __builtin_fabs##f(x), unit = __builtin_fabs##f(y), step = unit; \
    if (!__builtin_isfinite(x) || !(unit > 0))                                 \
      return fail_domain();                                                    \
    while (step <= rest - step)                                                \
      step += step;                                                            \
    for (; rest >= unit; step /= 2)                                            \
      if (rest >= step)                                                        \
        rest -= step;                                                          \
    return __builtin_copysign##f(rest, x);                                     \
  }                                                                            \
  type __ts_opaque##f(type), __ts_sqrt##f(type);                               \
  type sqrt##f(type x) { return x < 0 ? fail_domain() : __ts_sqrt##f(x); }     \
  type sin##f(type x) { return WITHIN_ONE(f, x); }                             \
  type cos##f(type x) { return WITHIN_ONE(f, x); }
#define WITHIN_ONE(f, x) ({                                                    \
  if (!__builtin_isfinite(x))                                                  \
    return fail_domain();                                                      \
  __auto_type y = __ts_opaque##f(x);                                           \
  __VERIFIER_assume(-1 <= y && y <= 1);                                        \
  y; })
ROUNDING(double, , 0x1p52)
ROUNDING(float, f, 0x1p23f)

/* <stdio.h> and <unistd.h>: input, and output that reads a buffer */

int getchar(void) { return succeeds() ? __ts_any_byte() : EOF; }
int fgetc(void *stream) { return getchar(); }
int getc(void *stream) { return getchar(); }

/* Fills up to room bytes with any, and gives their number. */
static size_t receive(void *buffer, size_t room) {
  size_t length = __ts_any_size();
  length = length < room ? length : room;
  if (!length)
    return 0;
  /* An overrun shows at once, however long the buffer is. */
  ((byte *)buffer)[length - 1] = 0;
  byte fresh[length];
  __ts_copy(buffer, fresh, length);
  return length;
}

size_t fread(void *buffer, size_t size, size_t count, void *stream) {
  return size && succeeds() ? receive(buffer, size * count) / size : 0;
}

ptrdiff_t read(int descriptor, void *buffer, size_t room) {
  return succeeds() ? receive(buffer, room) : -1;
}

ptrdiff_t recv(int descriptor, void *buffer, size_t room, int flags) {
  return read(descriptor, buffer, room);
}

char *fgets(char *buffer, int room, void *stream) {
  if (room <= 0 || !succeeds())
    return NULL;
  buffer[receive(buffer, room - 1)] = 0;
  return buffer;
}

/* Reads the bytes, and gives how many were taken. */
static size_t transmit(const void *buffer, size_t length) {
  size_t taken = __ts_any_size();
  __ts_require((ptrdiff_t)length >= 0, "this reads outside its object");
  if (length)
    (void)(((const byte *)buffer)[0] + ((const byte *)buffer)[length - 1]);
  return taken < length ? taken : length;
}

size_t fwrite(const void *buffer, size_t size, size_t count, void *stream) {
  return size && succeeds() ? transmit(buffer, size * count) / size : 0;
}

ptrdiff_t write(int descriptor, const void *buffer, size_t length) {
  size_t taken = transmit(buffer, length);
  return succeeds() ? taken : -1;
}

ptrdiff_t send(int descriptor, const void *buffer, size_t length, int flags) {
  return write(descriptor, buffer, length);
}

/* The text is any that fits. */
int snprintf(char *buffer, size_t room, const char *format, ...) {
  int length = __ts_any_int() & __INT_MAX__;
  if (room) {
    size_t kept = (size_t)length < room ? (size_t)length : room - 1;
    buffer[kept] = 0;
    byte fresh[kept + 1];
    __ts_copy(buffer, fresh, kept);
  }
  return length;
}

/* KLEE's inputs */

void klee_make_symbolic(void *object, size_t size, const char *name) {
  byte fresh[size];
  __ts_copy(object, fresh, size);
}

int klee_range(int low, int end, const char *name) {
  int value = __ts_any_int();
  __VERIFIER_assume(low <= value && value < end);
  return value;
}

/* What the front end calls */

void __ts_read_string(const char *text, size_t limit) { strnlen(text, limit); }

/* What a function with no body may do to an object that it knows. */
void __ts_scramble(void *pointer) {
  if (!__ts_is_live(pointer) || !__ts_is_writable(pointer))
    return;
  size_t size = __ts_size(pointer);
  byte fresh[size];
  __ts_copy((byte *)pointer - __ts_offset(pointer), fresh, size);
}

char **__ts_make_arguments(int count) {
  __VERIFIER_assume(0 <= count && count < 1 << 20);
  char **arguments = __ts_allocate_static((count + 1) * sizeof(char *));
  for (int i = 4; i < count; i++)
    arguments[i] = make_string();
  /* Those that programs name need no invariant this way. */
#define MAKE_ARGUMENT(i) if (count > i) arguments[i] = make_string()
  MAKE_ARGUMENT(0); MAKE_ARGUMENT(1); MAKE_ARGUMENT(2); MAKE_ARGUMENT(3);
  arguments[count] = NULL;
  return arguments;
}
