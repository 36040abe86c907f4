-- Turns on the code lens of each page. Neovim 0.12 refreshes lenses itself; 0.11 has to be told.
local M = {}

---@param client vim.lsp.Client
function M.enable(client)
  if vim.g.geo_codelens ~= false and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { client_id = client.id })
  end
end

---@param client vim.lsp.Client?
function M.refresh(client)
  if not client or vim.g.geo_codelens == false or vim.lsp.codelens.enable then
    return
  end
  for buffer in pairs(client.attached_buffers) do
    ---@diagnostic disable-next-line: deprecated
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

return M
