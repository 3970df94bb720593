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
/* The same; but to a comparison, what the calling model makes of a number. */
int __ts_any_int_for(int);
byte __ts_any_byte(void);
_Bool __ts_any_bool(void);
size_t __ts_any_size(void);
double __ts_any_double(void);
/* A block of the heap: with any bytes, or with zeros. */
void *__ts_allocate(size_t size), *__ts_allocate_zeros(size_t size);
void __ts_release(void *block);
/* An object of the library's, which is no leak. */
void *__ts_allocate_static(size_t size);
void __ts_release_static(void *object);
_Bool __ts_is_static(const void *);
void __ts_copy(void *to, const void *from, size_t length);
void __ts_fill(void *to, byte value, size_t length);
/* Of the object that a pointer points into. */
ptrdiff_t __ts_size(const void *), __ts_offset(const void *);
_Bool __ts_is_live(const void *), __ts_is_writable(const void *);
_Bool __ts_same(const void *, const void *);
/* A run that breaks the first fails, and one that breaks the second is unknown. */
void __ts_require(_Bool, const char *), __ts_doubt(_Bool, const char *);
/* From here on a run may be one that the real function does not allow. */
void __ts_approximate(const char *function);
/* Constants, which spare most programs what only a few could notice. Each is
 * false in a comparison, which sees only a part of a program. */
_Bool __ts_program_calls(const char *function), __ts_program_shows_addresses(void);
/* Whether it does more with a text of strerror than have the library read it. */
_Bool __ts_program_keeps_messages(void);
void __VERIFIER_assume(_Bool);

/* A compiler takes it for granted even if the length is zero, and drops later
 * tests for null. Any other length has the access itself checked. */
#define NOT_NULL_IF_EMPTY(length, pointer)                                     \
  (CHECKS_POINTERS ? __ts_require(((length) != 0) | ((pointer) != NULL),           \
                                  "this passes null, which is undefined even for no bytes") \
                   : (void)0)

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

void __ts_fill_with_any(void *to, size_t length) {
  if (!length)
    return;
  __ts_require((ptrdiff_t)length > 0, "this writes outside its object");
  /* An overrun shows at once, however long it is. */
  ((byte *)to)[length - 1] = 1;
  byte fresh[length];
  __ts_copy(to, fresh, length);
}

/* <errno.h> */

/* No file defines it, so a function with no body may write it too. */
extern int __ts_errno;
int *__errno_location(void) { return &__ts_errno; }

/* The library never sets it to zero. */
static int any_error(void) { return 1 + (__ts_any_int() & 0xfff); }

/* C allows this of a function that succeeds, unless it says how it uses errno. */
static _Bool disturb_errno(void) {
  if (!__ts_program_calls("__errno_location") || !__ts_any_bool())
    return 0;
  __ts_errno = any_error();
  return 1;
}

/* A system call, which may fail. */
static _Bool succeeds(void) {
  if (__ts_any_bool())
    return 1;
  __ts_errno = any_error();
  return 0;
}

/* A call that may also meet the end of its stream, which is no error. */
static _Bool stream_goes_on(void) { return disturb_errno(), __ts_any_bool(); }

/* <stdlib.h>: allocation */

/* A plain run chooses 0, and so gets its memory. */
static _Bool allocation_fails(void) { return __ts_any_bool(); }

static _Bool has_room(size_t size) {
  /* glibc does so only when it finds memory at the second attempt. */
  if (disturb_errno())
    __ts_approximate("errno after an allocation that succeeds");
  if (!MALLOC_MAY_FAIL) {
    __VERIFIER_assume((ptrdiff_t)size >= 0);
    return 1;
  }
  if ((ptrdiff_t)size >= 0 && !allocation_fails())
    return 1;
  __ts_errno = ENOMEM;
  return 0;
}

/* Those that -emit-test replaces do not call one another. */
static void *allocate(size_t size) {
  return has_room(size) ? __ts_allocate(size) : NULL;
}

/* A product that wraps asks for too much. */
static size_t product(size_t count, size_t size) {
  return size && count > __SIZE_MAX__ / size ? __SIZE_MAX__ : count * size;
}

void *malloc(size_t size) { return allocate(size); }

void *calloc(size_t count, size_t size) {
  return has_room(product(count, size)) ? __ts_allocate_zeros(count * size) : NULL;
}

void free(void *block) {
  if (block)
    __ts_release(block);
}

static void *resize(void *block, size_t size) {
  if (block && !size) {
    __ts_release(block);
    return NULL;
  }
  if (!has_room(size))
    return NULL;
  size_t kept = block ? lesser(__ts_size(block) - __ts_offset(block), size) : 0;
  /* Only once it is freed can the new block have its address. */
  if (__ts_program_shows_addresses() && block) {
    void *held = __ts_allocate_static(kept);
    __ts_copy(held, block, kept);
    __ts_release(block);
    block = __ts_allocate(size);
    __ts_copy(block, held, kept);
    __ts_release_static(held);
    return block;
  }
  void *moved = __ts_allocate(size);
  if (block) {
    __ts_copy(moved, block, kept);
    __ts_release(block);
  }
  return moved;
}

void *realloc(void *block, size_t size) { return resize(block, size); }
void *reallocarray(void *block, size_t count, size_t size) { return resize(block, product(count, size)); }

void *aligned_alloc(size_t alignment, size_t size) {
  __ts_doubt(alignment <= 2 * sizeof(size_t), "an alignment of over two words");
  return allocate(size);
}

/* <string.h> */

void *memmove(void *to, const void *from, size_t length) {
  NOT_NULL_IF_EMPTY(length, to);
  NOT_NULL_IF_EMPTY(length, from);
  __ts_copy(to, from, length);
  return to;
}

void *memcpy(void *to, const void *from, size_t length) {
  NOT_NULL_IF_EMPTY(length, to);
  NOT_NULL_IF_EMPTY(length, from);
  ptrdiff_t apart = __ts_offset(to) - __ts_offset(from);
  /* Compilers copy a struct to itself in this way. */
  __ts_require(!__ts_same(to, from) || !apart || (size_t)(apart < 0 ? -apart : apart) >= length,
               "the two sides of this memcpy overlap");
  __ts_copy(to, from, length);
  return to;
}

void *memset(void *to, int value, size_t length) {
  NOT_NULL_IF_EMPTY(length, to);
  __ts_fill(to, value, length);
  return to;
}

void *mempcpy(void *to, const void *from, size_t length) {
  return (byte *)memcpy(to, from, length) + length;
}

void bcopy(const void *from, void *to, size_t length) { memmove(to, from, length); }
void bzero(void *to, size_t length) { memset(to, 0, length); }
void explicit_bzero(void *to, size_t length) { memset(to, 0, length); }

/* Only the sign of a comparison is promised. */
#define WITH_SIGN_OF(difference) with_sign_of(difference, __ts_any_int_for(difference))
static int with_sign_of(int difference, int result) {
  if (difference > 0)
    return result > 0 ? result : 1;
  return result < 0 ? result : -1;
}

int memcmp(const void *first, const void *second, size_t length) {
  NOT_NULL_IF_EMPTY(length, first);
  NOT_NULL_IF_EMPTY(length, second);
  const byte *a = first, *b = second;
  __ts_require((ptrdiff_t)length >= 0, "this reads outside its object");
  /* All of both may be read, wherever they differ. */
  if (length)
    (void)(a[length - 1] + b[length - 1]);
  for (size_t i = 0; i < length; i++)
    if (a[i] != b[i])
      return WITH_SIGN_OF(a[i] - b[i]);
  return 0;
}

void *memchr(const void *bytes, int wanted, size_t length) {
  NOT_NULL_IF_EMPTY(length, bytes);
  for (size_t i = 0; i < length; i++)
    if (((const byte *)bytes)[i] == (byte)wanted)
      return (byte *)bytes + i;
  return NULL;
}

void *memrchr(const void *bytes, int wanted, size_t length) {
  NOT_NULL_IF_EMPTY(length, bytes);
  while (length--)
    if (((const byte *)bytes)[length] == (byte)wanted)
      return (byte *)bytes + length;
  return NULL;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

static size_t measure(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    length++;
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  NOT_NULL_IF_EMPTY(limit, text);
  return measure(text, limit);
}

int strncmp(const char *a, const char *b, size_t limit) {
  NOT_NULL_IF_EMPTY(limit, a);
  NOT_NULL_IF_EMPTY(limit, b);
  for (size_t i = 0; i < limit; i++) {
    if (a[i] != b[i])
      return WITH_SIGN_OF((byte)a[i] - (byte)b[i]);
    if (!a[i])
      break;
  }
  return 0;
}

int strcmp(const char *a, const char *b) {
  for (size_t i = 0;; i++) {
    if (a[i] != b[i])
      return WITH_SIGN_OF((byte)a[i] - (byte)b[i]);
    if (!a[i])
      return 0;
  }
}

char *strcpy(char *to, const char *from) {
  __ts_require(to != from, "this copies a string to itself");
  return memcpy(to, from, strlen(from) + 1);
}

char *stpcpy(char *to, const char *from) {
  __ts_require(to != from, "this copies a string to itself");
  size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}

char *strncpy(char *to, const char *from, size_t room) {
  size_t length = strnlen(from, room);
  __ts_require(to != from || !room, "this copies a string to itself");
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

char *strsep(char **rest, const char *separators) {
  char *text = *rest;
  if (text && (*rest = strpbrk(text, separators)))
    *(*rest)++ = 0;
  return text;
}

static char *duplicate(const char *text, size_t length) {
  char *copy = allocate(length + 1);
  if (copy) {
    __ts_copy(copy, text, length);
    copy[length] = 0;
  }
  return copy;
}

char *strndup(const char *text, size_t limit) { return duplicate(text, strnlen(text, limit)); }
char *strdup(const char *text) { return duplicate(text, strlen(text)); }

/* Any text, as long as the longest of glibc's; or a constant, as theirs are. */
char *strerror(int number) {
  if (__ts_program_keeps_messages() && __ts_any_bool())
    return (char *)"Error";
  char *text = __ts_allocate_static(50);
  text[49] = 0;
  return text;
}

/* <ctype.h>. Truth is any number but zero, as in glibc. */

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

static int as_truth(_Bool holds, int some) { return !holds ? 0 : some ? some : 1; }

/* Beyond ASCII, a locale that the program has set may say anything. */
#define IS_UP_TO_LOCALE(holds)                                                 \
  ((__ts_program_calls("setlocale") || __ts_program_calls("uselocale")) && (holds) && \
   __ts_any_bool() && (__ts_approximate("the locale"), 1))
#define IS_ASCII(c) IS_WITHIN(c, EOF, 127)

/* They read a table. A comparison takes them as functions of any number. */
#ifdef FOR_COMPARISON
#define CLASSIFY_ANYWHERE(test) return as_truth(test(c), __ts_any_int_for(c))
#else
#define CLASSIFY_ANYWHERE(test)                                                \
  __ts_require(IS_WITHIN(c, -128, 255), "this is neither a character nor EOF"); \
  return as_truth(test(c), __ts_any_int_for(c))
#endif
#define CLASSIFY(test)                                                         \
  if (IS_UP_TO_LOCALE(!IS_ASCII(c)))                                           \
    return __ts_any_int();                                                     \
  CLASSIFY_ANYWHERE(test)

int isupper(int c) { CLASSIFY(IS_UPPER); }
int islower(int c) { CLASSIFY(IS_LOWER); }
int isalpha(int c) { CLASSIFY(IS_ALPHA); }
int isdigit(int c) { CLASSIFY_ANYWHERE(IS_DIGIT); }
int isalnum(int c) { CLASSIFY(IS_ALNUM); }
int isxdigit(int c) { CLASSIFY_ANYWHERE(IS_XDIGIT); }
int isspace(int c) { CLASSIFY(IS_SPACE); }
int isblank(int c) { CLASSIFY(IS_BLANK); }
int iscntrl(int c) { CLASSIFY(IS_CNTRL); }
int isprint(int c) { CLASSIFY(IS_PRINT); }
int isgraph(int c) { CLASSIFY(IS_GRAPH); }
int ispunct(int c) { CLASSIFY(IS_PUNCT); }

/* C leaves a negative char undefined, and glibc makes it an unsigned one. Turkish
 * has two kinds of i. */
#define CHANGE_CASE(changed, dotted)                                           \
  if (IS_UP_TO_LOCALE(!IS_ASCII(c) || c == dotted))                            \
    return __ts_any_byte();                                                    \
  return IS_WITHIN(c, -128, EOF - 1) ? (byte)c : changed
int toupper(int c) { CHANGE_CASE(IS_LOWER(c) ? c - 32 : c, 'i'); }
int tolower(int c) { CHANGE_CASE(IS_UPPER(c) ? c + 32 : c, 'I'); }

int strncasecmp(const char *a, const char *b, size_t limit) {
  NOT_NULL_IF_EMPTY(limit, a);
  NOT_NULL_IF_EMPTY(limit, b);
  for (size_t i = 0; i < limit; i++) {
    int difference = tolower((byte)a[i]) - tolower((byte)b[i]);
    if (difference)
      return WITH_SIGN_OF(difference);
    if (!a[i])
      break;
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, __SIZE_MAX__); }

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

/* <arpa/inet.h> */

#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
unsigned short htons(unsigned short x) { return IS_BIG_ENDIAN ? x : __builtin_bswap16(x); }
unsigned short ntohs(unsigned short x) { return htons(x); }
unsigned htonl(unsigned x) { return IS_BIG_ENDIAN ? x : __builtin_bswap32(x); }
unsigned ntohl(unsigned x) { return htonl(x); }

/* <stdlib.h>: numbers, sorting and chance */

#define DIVIDE(type, a, b, least)                                              \
  __ts_require(b != 0 && (a != least || b != -1), "this division traps");      \
  return (type){a / b, a % b}
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
div_t div(int a, int b) { DIVIDE(div_t, a, b, ~__INT_MAX__); }
ldiv_t ldiv(long a, long b) { DIVIDE(ldiv_t, a, b, ~__LONG_MAX__); }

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
  if ((base == 0 || base == 2) && next[0] == '0')
    __ts_doubt((next[1] | 32) != 'b', "the prefix 0b, which only newer libraries read");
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
  /* POSIX allows it, and musl and the BSDs do it. */
  if (__ts_program_calls("__errno_location") && last == text && __ts_any_bool())
    __ts_errno = EINVAL;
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
long long strtoimax(const char *text, char **end, int base) { return strtoll(text, end, base); }
unsigned long long strtoumax(const char *text, char **end, int base) { return strtoull(text, end, base); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }

/* Any number, from any part of the text. */
double strtod(const char *text, char **end) {
  __ts_approximate("strtod");
  size_t used = lesser(__ts_any_size(), strlen(text));
  if (end)
    *end = (char *)text + used;
  if (__ts_any_bool())
    __ts_errno = __ts_any_bool() ? ERANGE : EINVAL;
  return __ts_any_double();
}

float strtof(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  NOT_NULL_IF_EMPTY(count, base);
  if (count < 2)
    return;
#ifndef FOR_COMPARISON
  /* Another algorithm may compare any two, either way round. */
  size_t first = __ts_any_size(), second = __ts_any_size();
  if (first < count && second < count && first != second)
    compare((byte *)base + first * size, (byte *)base + second * size);
#endif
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
  NOT_NULL_IF_EMPTY(count, base);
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

/* Any function with no body may set it, as setenv would have to. */
extern _Bool __ts_environment_has_changed;

/* It remembers the last two literals that it was asked for. */
char *getenv(const char *name) {
  static const char *last_name, *earlier_name;
  static char *last_value, *earlier_value;
  strlen(name);
  if (__ts_environment_has_changed || __ts_is_writable(name))
    last_name = earlier_name = NULL;
  __ts_environment_has_changed = 0;
  if (name == earlier_name)
    return earlier_value;
  if (name != last_name) {
    earlier_name = last_name;
    earlier_value = last_value;
    last_name = name;
    last_value = __ts_any_bool() ? make_string() : NULL;
  }
  return last_value;
}

/* What it changes is left open where that shows, in <ctype.h>. */
char *setlocale(int category, const char *name) {
  return name && strcmp(name, "C") && __ts_any_bool() ? NULL : make_string();
}

/* The standard promises room for these. */
static void (*exit_handlers[32])(void);
static int num_exit_handlers;

int atexit(void (*handler)(void)) {
  __ts_doubt(num_exit_handlers < 32, "more than 32 calls of atexit");
  exit_handlers[num_exit_handlers++] = handler;
  return 0;
}

void __ts_run_exit_handlers(void) {
  while (num_exit_handlers > 0)
    exit_handlers[--num_exit_handlers]();
}

/* <math.h>. The front end has fabs, copysign and the tests of class. */

/* A NaN that was given is no error. */
static float fail_domain(_Bool was_nan) {
  if (!was_nan)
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
  type fdim##f(type x, type y) {                                               \
    if (__builtin_isfinite(x) && __builtin_isfinite(y) && x - y == __builtin_inf()) \
      __ts_errno = ERANGE;                                                     \
    return x <= y ? 0 : x - y;                                                 \
  }                                                                            \
  /* Each subtraction is exact. */                                             \
  type fmod##f(type x, type y) {                                               \
    type rest = __builtin_fabs##f(x), unit = __builtin_fabs##f(y), step = unit; \
    if (!__builtin_isfinite(x) || !(unit > 0))                                 \
      return fail_domain(x != x || y != y);                                    \
    while (step <= rest - step)                                                \
      step += step;                                                            \
    for (; rest >= unit; step /= 2)                                            \
      if (rest >= step)                                                        \
        rest -= step;                                                          \
    return __builtin_copysign##f(rest, x);                                     \
  }                                                                            \
  type __ts_opaque##f(type), __ts_sqrt##f(type);                               \
  type sqrt##f(type x) { return x < 0 ? fail_domain(0) : __ts_sqrt##f(x); }    \
  type sin##f(type x) { return WITHIN_ONE(f, x); }                             \
  type cos##f(type x) { return WITHIN_ONE(f, x); }
#define WITHIN_ONE(f, x) ({                                                    \
  if (!__builtin_isfinite(x))                                                  \
    return fail_domain(x != x);                                                \
  __auto_type y = __ts_opaque##f(x);                                           \
  __VERIFIER_assume(-1 <= y && y <= 1);                                        \
  y; })
ROUNDING(double, , 0x1p52)
ROUNDING(float, f, 0x1p23f)

/* <stdio.h> and <unistd.h>: input, and output that reads a buffer */

/* One that comes from outside has no object, and so no end to its life. */
static void *closed_from_outside;

void __ts_use_stream(void *stream) {
  __ts_require(stream != NULL, "this stream is null");
  if (__ts_same(stream, NULL)) {
    __ts_doubt((size_t)__ts_offset(stream) >= 4096, "whether a small number is a stream");
    __ts_doubt(stream != closed_from_outside, "whether a stream from outside is closed");
    return;
  }
  __ts_require(__ts_is_live(stream), "this stream is closed");
  __ts_doubt(__ts_size(stream) <= 1, "a stream that the library has not opened");
}

void *tmpfile(void) { return disturb_errno(), succeeds() ? __ts_allocate_static(1) : NULL; }
void *fdopen(int descriptor, const char *mode) { return strlen(mode), tmpfile(); }
void *fopen(const char *path, const char *mode) { return strlen(path), fdopen(0, mode); }
void *popen(const char *command, const char *mode) { return fopen(command, mode); }

int fclose(void *stream) {
  __ts_use_stream(stream);
  if (__ts_is_static(stream))
    __ts_release_static(stream);
  else if (__ts_same(stream, NULL))
    closed_from_outside = stream;
  return disturb_errno(), succeeds() ? 0 : EOF;
}

int pclose(void *stream) { return fclose(stream) ? -1 : __ts_any_int() & 0xffff; }

static int receive_byte(void) { return stream_goes_on() ? __ts_any_byte() : EOF; }
int getchar(void) { return receive_byte(); }
int fgetc(void *stream) { return __ts_use_stream(stream), receive_byte(); }
int getc(void *stream) { return __ts_use_stream(stream), receive_byte(); }

/* Fills up to room bytes with any, and gives their number. */
static size_t receive(void *buffer, size_t room) {
  size_t length = lesser(__ts_any_size(), room);
  __ts_fill_with_any(buffer, length);
  return length;
}

void __ts_scan_word(char *buffer, size_t longest) { buffer[receive(buffer, longest)] = 0; }

char *gets(char *buffer) {
  return stream_goes_on() ? __ts_scan_word(buffer, __SIZE_MAX__), buffer : NULL;
}

size_t fread(void *buffer, size_t size, size_t count, void *stream) {
  __ts_use_stream(stream);
  return size && stream_goes_on() ? receive(buffer, size * count) / size : 0;
}

ptrdiff_t read(int descriptor, void *buffer, size_t room) {
  return succeeds() ? receive(buffer, room) : -1;
}

ptrdiff_t recv(int descriptor, void *buffer, size_t room, int flags) {
  ptrdiff_t length = read(descriptor, buffer, room);
  /* With MSG_TRUNC it tells the whole length of a datagram. */
  return flags & 0x20 && length >= 0 && (size_t)length == room ? length + (__ts_any_int() & __INT_MAX__) : length;
}

char *fgets(char *buffer, int room, void *stream) {
  __ts_use_stream(stream);
  /* It is chosen on every path, so that an invariant can name the string's end. */
  size_t length = lesser(__ts_any_size(), room - 1);
  if (room <= 0)
    return NULL;
  __ts_fill_with_any(buffer, length);
  if (stream_goes_on()) {
    buffer[length] = 0;
    return buffer;
  }
  /* What was read before an error has no end. The program may rule that out with
   * ferror, whose answer is not tied to this. */
  if (length)
    __ts_approximate("an error in the middle of a line");
  return NULL;
}

ptrdiff_t getdelim(char **line, size_t *room, int delimiter, void *stream) {
  __ts_use_stream(stream);
  size_t length = __ts_any_int() & __INT_MAX__;
  if (!*line || *room <= length) {
    size_t size = length + 1 + (__ts_any_int() & __INT_MAX__);
    char *longer = resize(*room ? *line : NULL, size);
    if (!longer)
      return -1;
    *line = longer;
    *room = size;
  }
  __ts_fill_with_any(*line, length);
  if (!stream_goes_on() || !length)
    return -1;
  (*line)[length] = 0;
  return length;
}

ptrdiff_t getline(char **line, size_t *room, void *stream) { return getdelim(line, room, '\n', stream); }

/* Reads the bytes, and gives how many were taken. */
static size_t transmit(const void *buffer, size_t length) {
  size_t taken = __ts_any_size();
  __ts_require((ptrdiff_t)length >= 0, "this reads outside its object");
  if (length)
    (void)(((const byte *)buffer)[0] + ((const byte *)buffer)[length - 1]);
  /* It is any byte, and so each must have been written. */
  if (taken < length)
    (void)((const byte *)buffer)[taken];
  return lesser(taken, length);
}

size_t fwrite(const void *buffer, size_t size, size_t count, void *stream) {
  __ts_use_stream(stream);
  return size && stream_goes_on() ? transmit(buffer, size * count) / size : 0;
}

ptrdiff_t write(int descriptor, const void *buffer, size_t length) {
  size_t taken = transmit(buffer, length);
  return succeeds() ? taken : -1;
}

ptrdiff_t send(int descriptor, const void *buffer, size_t length, int flags) {
  return write(descriptor, buffer, length);
}

/* sprintf and snprintf. The front end makes a literal format into calls of these.
 * Each takes the buffer, its room and the length so far, and gives the new length.
 * A negative width pads on the right, and a negative precision is none. */

#define SINK char *buffer, size_t room, size_t at

static size_t put(SINK, char c) {
  if (room && at < room - 1)
    buffer[at] = c;
  return at + 1;
}

static size_t pad(SINK, char c, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++)
    put(buffer, room, at + i, c);
  return count > 0 ? at + count : at;
}

size_t __ts_put_text(SINK, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++)
    put(buffer, room, at + i, text[i]);
  return at + length;
}

size_t __ts_put_byte(SINK, ptrdiff_t width, char c) {
  at = put(buffer, room, pad(buffer, room, at, ' ', width - 1), c);
  return pad(buffer, room, at, ' ', -width - 1);
}

size_t __ts_put_string(SINK, ptrdiff_t width, ptrdiff_t precision, const char *text) {
  ptrdiff_t length = precision < 0 ? strlen(text) : measure(text, precision);
  ptrdiff_t apart = __ts_offset(text) - __ts_offset(buffer);
  __ts_require(!__ts_same(text, buffer) || apart < -length || (apart > 0 && (size_t)apart >= lesser(room, at + length + 1)),
               "this prints a buffer into itself");
  if (width > 0)
    at = pad(buffer, room, at, ' ', width - length);
  at = __ts_put_text(buffer, room, at, text, length);
  return width < 0 ? pad(buffer, room, at, ' ', -width - length) : at;
}

size_t __ts_put_number(SINK, ptrdiff_t width, ptrdiff_t precision, unsigned long long value,
                       char letter, char sign, _Bool is_alternative, _Bool pads_with_zeros) {
  unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  if (letter == 'd' && (long long)value < 0) {
    sign = '-';
    value = -value;
  }
  /* Comparisons are easier to reason about than divisions. */
  ptrdiff_t digits = 0;
  for (unsigned long long power = 1; power; power = power > ~0ULL / base ? 0 : power * base)
    digits += value >= power;
  _Bool has_prefix = is_alternative && base == 16 && value;
  ptrdiff_t lead = (sign != 0) + 2 * has_prefix, least = precision < 0 ? 1 : precision;
  if (is_alternative && base == 8 && least <= digits)
    least = digits + 1;
  if (pads_with_zeros && precision < 0 && least < width - lead)
    least = width - lead;
  if (digits < least)
    digits = least;
  if (width > 0)
    at = pad(buffer, room, at, ' ', width - lead - digits);
  if (sign)
    at = put(buffer, room, at, sign);
  if (has_prefix)
    at = put(buffer, room, put(buffer, room, at, '0'), letter);
  for (ptrdiff_t i = digits - 1; i >= 0; i--, value /= base) {
    byte digit = value % base;
    put(buffer, room, at + i, digit < 10 ? '0' + digit : (letter == 'X' ? 'A' : 'a') + digit - 10);
  }
  at += digits;
  return width < 0 ? pad(buffer, room, at, ' ', -width - lead - digits) : at;
}

static size_t put_any(SINK, size_t longest) {
  size_t length = lesser(__ts_any_size(), longest);
  if (room && at < room - 1)
    __ts_fill_with_any(buffer + at, lesser(length, room - 1 - at));
  return at + length;
}

/* A float or a pointer. */
size_t __ts_put_unknown(SINK, ptrdiff_t width, ptrdiff_t precision, size_t longest) {
  __ts_approximate("the text of a float or a pointer");
  return put_any(buffer, room, at, longest + (width < 0 ? -width : width) + (precision < 0 ? 0 : precision));
}

void __ts_end_text(SINK) {
  if (room)
    buffer[lesser(at, room - 1)] = 0;
}

/* Any other format is only read, with the arguments that it asks for. */

typedef __builtin_va_list va_list;

static void read_format(const char *format, va_list list) {
  for (; *format; format++) {
    if (*format != '%')
      continue;
    _Bool has_precision = 0;
    ptrdiff_t precision = 0;
    int longs = 0;
    for (format++; *format && strchr("-+ #'.0123456789*hlLjzt", *format); format++) {
      if (*format == '*')
        precision = __builtin_va_arg(list, int);
      else if (*format == '.')
        has_precision = 1, precision = 0;
      else if (IS_DIGIT(*format))
        precision = 10 * precision + (*format - '0');
      else
        longs += *format == 'L' || *format == 'j' ? 2 : IS_ALPHA(*format) && *format != 'h';
    }
    if (*format == 's' && !longs)
      measure(__builtin_va_arg(list, const char *), has_precision && precision >= 0 ? precision : -1);
    else if (*format && strchr("aAeEfFgG", *format))
      longs > 1 ? (void)__builtin_va_arg(list, long double) : (void)__builtin_va_arg(list, double);
    else if (*format && strchr("cdiouxXp", *format))
      /* Each of these has one word to itself. */
      (void)__builtin_va_arg(list, byte);
    else
      __ts_doubt(*format == '%', "a conversion of this kind in a format that is no literal");
  }
}

static int print_any(char *buffer, size_t room, const char *format, va_list list) {
  read_format(format, list);
  __ts_approximate("the text of a format that is no literal");
  size_t length = put_any(buffer, room, 0, __INT_MAX__);
  __ts_end_text(buffer, room, length);
  return length;
}

#define WITH_LIST(call)                                                        \
  va_list list;                                                                \
  __builtin_va_start(list, format);                                            \
  return call
void __ts_read_format(const char *format, ...) { WITH_LIST(read_format(format, list)); }
int sprintf(char *buffer, const char *format, ...) { WITH_LIST(print_any(buffer, -1, format, list)); }
int snprintf(char *buffer, size_t room, const char *format, ...) { WITH_LIST(print_any(buffer, room, format, list)); }
int vsprintf(char *buffer, const char *format, va_list list) { return print_any(buffer, -1, format, list); }
int vsnprintf(char *buffer, size_t room, const char *format, va_list list) { return print_any(buffer, room, format, list); }

int vprintf(const char *format, va_list list) {
  read_format(format, list);
  return stream_goes_on() ? __ts_any_int() & __INT_MAX__ : -1;
}

int vfprintf(void *stream, const char *format, va_list list) {
  __ts_use_stream(stream);
  return vprintf(format, list);
}

/* Those of CBMC and KLEE */

_Bool __CPROVER_r_ok(const void *p, size_t size) {
  return __ts_is_live(p) && 0 <= __ts_offset(p) && __ts_offset(p) <= __ts_size(p) &&
         size <= (size_t)(__ts_size(p) - __ts_offset(p));
}

_Bool __CPROVER_w_ok(const void *p, size_t size) { return __CPROVER_r_ok(p, size) && __ts_is_writable(p); }
_Bool __CPROVER_rw_ok(const void *p, size_t size) { return __CPROVER_w_ok(p, size); }
_Bool __CPROVER_same_object(const void *p, const void *q) { return __ts_same(p, q); }
size_t __CPROVER_OBJECT_SIZE(const void *p) { return __ts_size(p); }
ptrdiff_t __CPROVER_POINTER_OFFSET(const void *p) { return __ts_offset(p); }
void __CPROVER_havoc_slice(void *p, size_t size) { __ts_fill_with_any(p, size); }
void __CPROVER_havoc_object(void *p) { __ts_fill_with_any((byte *)p - __ts_offset(p), __ts_size(p)); }
void klee_make_symbolic(void *object, size_t size, const char *name) { __ts_fill_with_any(object, size); }

int klee_range(int low, int end, const char *name) {
  int value = __ts_any_int();
  __VERIFIER_assume(low <= value && value < end);
  return value;
}

/* What the front end calls */

void __ts_read_string(const char *text, size_t limit) { measure(text, limit); }

/* For a function with no model, which may not read as far. */
void __ts_expect_string(const char *text) {
  do
    __ts_doubt(__CPROVER_r_ok(text, 1), "a string that has no end, for a function with no model");
  while (*text++);
}

void __ts_expect_object(const void *pointer, size_t size) {
  __ts_doubt(!pointer || __CPROVER_r_ok(pointer, size), "an object that is freed or too small, for a function with no model");
}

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
