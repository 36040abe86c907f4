-- A guarded fix to an unsaved file, verified on a real file server and undone while its buffer is hidden.
local editor = require('driver')

local file = 'shop/prices.html'
local buffer = editor.open(file)
vim.api.nvim_buf_set_lines(buffer, -1, -1, false, { '<!-- unsaved -->' })
local original = editor.text(buffer)

editor.pick_action('noindex-in-sitemap', '(guarded)')
editor.answer('Save', 'shop/prices.html')
editor.wait_for_prompt()
editor.equal(editor.disk(file), original)
editor.contains(editor.split('diff') or '', '--- shop/prices.html', '\n-    <meta name="robots" content="noindex">\n')
editor.equal(vim.api.nvim_get_current_buf(), buffer)

editor.answer(false)
editor.equal(editor.split('diff'), nil)

editor.pick_action('noindex-in-sitemap', '(guarded)')
editor.wait_for_prompt()
editor.equal(editor.disk(file), original)
editor.contains((editor.split('question') or ''):gsub('\n', ' '), 'python3 -m http.server', '../gate')
editor.answer('Apply', 'python3 -m http.server', '../gate')

editor.wait_for_text(editor.progress, 'V3')
editor.wait_until_gone('noindex-in-sitemap')
editor.wait_for_buffer(buffer, editor.disk(file))
assert(not editor.text(buffer):find('noindex'), 'the noindex is still there')
editor.equal(editor.split('diff'), nil)
editor.equal(require('geo').statusline(), 'geo …')

editor.open_gate()
editor.wait_for_text(editor.progress, 'V4')
editor.answer(false, ' verified')

editor.open('shop/index.html')
vim.cmd('Geo evidence')
editor.answer('/prices')
local evidence = editor.wait_for('the evidence', function()
  return editor.split('evidence')
end)
editor.contains(evidence, 'V4', 'verified')
vim.cmd.normal('q')

vim.cmd('Geo undo')
editor.answer('/prices')
editor.wait_for_buffer(buffer, original)
editor.equal(editor.disk(file), original)
