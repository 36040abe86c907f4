local M = {}

---A few characters for 'statusline'. Empty when there is no site.
---@return string
function M.statusline()
  return require('geo.status').short()
end

return M
