" Vim syntax for Tinyscript.
if exists("b:current_syntax")
  finish
endif

syn iskeyword @,48-57,_,#
syn keyword tinyscriptStatement skip abort output
syn keyword tinyscriptConditional if then else endif
syn keyword tinyscriptRepeat while do done invariant
syn keyword tinyscriptBoolean true false
syn match tinyscriptOperator ":=\|[=!<>]=\|&&\|||\|->\|[-+*<>!]"
syn match tinyscriptNumber "\<\d\+\>"
syn match tinyscriptShadow "#\w*"
syn match tinyscriptDirective "\<\u[A-Z0-9-]*:" contained
syn match tinyscriptComment "//.*" contains=tinyscriptDirective,@Spell

hi def link tinyscriptStatement Statement
hi def link tinyscriptConditional Conditional
hi def link tinyscriptRepeat Repeat
hi def link tinyscriptBoolean Boolean
hi def link tinyscriptOperator Operator
hi def link tinyscriptNumber Number
hi def link tinyscriptComment Comment
hi def link tinyscriptShadow Special
hi def link tinyscriptDirective SpecialComment

let b:current_syntax = "tinyscript"
