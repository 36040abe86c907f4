-- Plugin managers put a repository's root on 'runtimepath'. This adds the Neovim plugin's own folder.
local repository = vim.fs.dirname(vim.fs.dirname(vim.fs.normalize(debug.getinfo(1, 'S').source:sub(2))))
local plugin = repository .. '/editors/neovim'

vim.opt.runtimepath:append(plugin)
dofile(plugin .. '/plugin/geo.lua')

-- A configuration that was resolved before this point lacks the plugin's defaults.
if vim.lsp.config then
  vim.lsp.config('geo', {})
end
