" Vim syntax for the IR of ts.
if exists("b:current_syntax")
  finish
endif

syn keyword tsirKeyword tsir source entry target big little modular optimized global shadow object
syn keyword tsirKeyword constant local declare as func body helper monitor pre post declassify
syn keyword tsirKeyword remember extern event exit answer opaque unsupported
syn keyword tsirInstruction phi load store input havoc call assume assert hint clause output step
syn keyword tsirInstruction iterate address offset inspect same ptrtoint inttoptr alloc free copy
syn keyword tsirInstruction fill br ret abort not and or xor select eq ne lt le gt ge ult ule neg
syn keyword tsirInstruction add sub mul div rem ediv emod udiv urem shl lshr ashr zext sext trunc
syn keyword tsirInstruction fadd fsub fmul fdiv fsqrt fresize itof ftoi
syn keyword tsirInstruction read write
syn keyword tsirVariant exact precondition postcondition invariant division overflow shift
syn keyword tsirVariant bounds pointer policy depth guess goal requires ensures
syn keyword tsirVariant candidate_requires candidate_ensures candidate_invariant size live
syn keyword tsirVariant writable heap stack
syn keyword tsirType bool int ptr
syn keyword tsirConstant true false null
syn match tsirType "\<[iuf]\d\+\>"
syn match tsirNumber "-\=\<\d\+\>"
syn match tsirValue /[%$]\([[:alnum:]_.#]\+\|"[^"]*"\)/
syn match tsirGlobal /@\([[:alnum:]_.#]\+\|"[^"]*"\)/
syn match tsirLabel /\^\([[:alnum:]_.#]\+\|"[^"]*"\)/
syn match tsirLocation /!\("[^"]*":\)\=[[:xdigit:]x:+]\+/
syn region tsirString start=/"/ end=/"/ oneline
syn match tsirDirective "\<\u[A-Z0-9-]*:" contained
syn match tsirComment ";.*" contains=tsirDirective,@Spell

hi def link tsirKeyword Keyword
hi def link tsirInstruction Statement
hi def link tsirVariant Special
hi def link tsirType Type
hi def link tsirConstant Constant
hi def link tsirNumber Number
hi def link tsirValue Identifier
hi def link tsirGlobal Function
hi def link tsirLabel Label
hi def link tsirLocation Comment
hi def link tsirString String
hi def link tsirDirective SpecialComment
hi def link tsirComment Comment

let b:current_syntax = "tsir"
