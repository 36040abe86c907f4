-- Shows the code lens of each page. Neovim 0.12 keeps lenses fresh itself; 0.11 has to be told.
local M = {}

---@param buffer integer
function M.show(buffer)
  if vim.g.geo_codelens == false then
    return
  elseif vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    ---@diagnostic disable-next-line: deprecated
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

---@param client vim.lsp.Client?
function M.refresh(client)
  if client and not vim.lsp.codelens.enable then
    vim.iter(vim.tbl_keys(client.attached_buffers)):each(M.show)
  end
end

return M
