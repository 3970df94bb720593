autocmd BufRead,BufNewFile *.tinyscript setfiletype tinyscript
autocmd BufRead,BufNewFile *.tsir setfiletype tsir
