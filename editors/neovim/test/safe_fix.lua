-- The main job on the demo site.
local editor = require('driver')

local file = 'demo/app/layout.tsx'
local original = editor.disk(file)
local fixed = original:gsub('<html>', '<html lang="en">')
local buffer = editor.open(file)

editor.equal(editor.go_to('lang-missing').severity, vim.diagnostic.severity.WARN)
editor.go_to('canonical-inherited')
editor.contains(editor.hover(), 'https://tidewater.example', 'exact', '/features')

editor.pick_action('lang-missing', '(safe)')
editor.answer(false, 'lang')

-- By the time of the second prompt, the server has dealt with the first.
editor.pick_action('lang-missing', '(safe)')
editor.wait_for_prompt()
editor.equal(editor.disk(file), original)
editor.equal(vim.uv.fs_stat('demo/.geo/runs'), nil)
editor.answer('Apply', 'lang')

editor.wait_for_buffer(buffer, fixed)
editor.equal(editor.disk(file), fixed)
editor.equal(vim.bo[buffer].modified, false)
editor.wait_until_gone('lang-missing')
editor.wait_for_text(editor.progress, 'V2')

editor.answer('Undo', ' verified')
editor.wait_for_buffer(buffer, original)
editor.equal(editor.disk(file), original)
editor.go_to('lang-missing')
