-- The main job with nothing but Neovim's own client.
local editor = require('driver')

editor.equal(vim.fn.exists(':Geo'), 0)

local file = 'demo/app/layout.tsx'
local fixed = editor.disk(file):gsub('<html>', '<html lang="en">')
local buffer = editor.open(file)

editor.go_to('canonical-inherited')
editor.contains(editor.hover(), 'https://tidewater.example', 'exact')

editor.pick_action('lang-missing', '(safe)')
editor.answer('Apply', 'lang')
editor.answer(false, ' verified')
editor.wait_for_text(editor.progress, 'V2')
editor.equal(editor.disk(file), fixed)

-- The finding goes although the buffer is still the old text.
editor.wait_until_gone('lang-missing')
vim.cmd.checktime(buffer)
editor.equal(editor.text(buffer), fixed)
