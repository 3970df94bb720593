/* ts-contracts.h - Contracts and loop invariants for ts-verify.
 *
 * A contract stands at the start of a function's body, and an invariant at the
 * start of a loop's. Under an ordinary compiler they vanish.
 *
 *   int take(int n) {
 *     TS_REQUIRES(0 <= n && n <= stock);
 *     TS_ENSURES(TS_RESULT(int) == TS_OLD(stock) - n);
 *     return stock -= n;
 *   }
 */
#ifndef TS_CONTRACTS_H
#define TS_CONTRACTS_H

#ifdef __TS__
/* NOLINTBEGIN */
void __ts_requires(_Bool), __ts_candidate_requires(_Bool);
void __ts_ensures(_Bool), __ts_candidate_ensures(_Bool);
void __ts_invariant(_Bool), __ts_candidate_invariant(_Bool);
void __ts_old(void), *__ts_result(void);
_Bool __ts_buffer(const volatile void *, __SIZE_TYPE__, __SIZE_TYPE__);
/* NOLINTEND */
#define TS_CLAUSE_(kind, condition) __ts_##kind(condition)
#define TS_RESULT(type) (*(type *)__ts_result())
#define TS_OLD(expression) (__ts_old(), (expression))
/* Whether p points to at least count elements. */
#define TS_BUFFER(p, count) __ts_buffer(p, count, sizeof *(p))
#else
#define TS_CLAUSE_(kind, condition) ((void)0)
#endif

#define TS_REQUIRES(c) TS_CLAUSE_(requires, c)
#define TS_ENSURES(c) TS_CLAUSE_(ensures, c)
#define TS_INVARIANT(c) TS_CLAUSE_(invariant, c)
#define TS_CANDIDATE_REQUIRES(c) TS_CLAUSE_(candidate_requires, c)
#define TS_CANDIDATE_ENSURES(c) TS_CLAUSE_(candidate_ensures, c)
#define TS_CANDIDATE_INVARIANT(c) TS_CLAUSE_(candidate_invariant, c)

#endif
