-- Keeps buffers in step with the files that the server writes.
local messages = require('geo.messages')
local project = require('geo.project')

local M = {}

---@param uris string[]
---@return integer[]
local function loaded(uris)
  local wanted = {} ---@type table<string, boolean>
  for _, uri in ipairs(uris) do
    wanted[vim.fn.resolve(vim.uri_to_fname(uri))] = true
  end
  return vim.tbl_filter(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and wanted[vim.fn.resolve(vim.api.nvim_buf_get_name(buffer))] == true
  end, vim.api.nvim_list_bufs())
end

---@param buffer integer
local function reread(buffer)
  local autoread = vim.go.autoread
  vim.go.autoread = true
  -- Without a number, :checktime passes over hidden buffers.
  vim.cmd('silent! checktime ' .. buffer)
  vim.go.autoread = autoread
end

---Reloads the buffers of written files and closes those of deleted ones. Unsaved changes are never dropped.
---@param uris string[]
function M.reload(uris)
  for _, buffer in ipairs(loaded(uris)) do
    if vim.bo[buffer].modified then
      local name = project.display(vim.uri_from_bufnr(buffer))
      messages.notify(name .. ' changed on disk, and your unsaved changes were kept.', vim.log.levels.WARN)
    elseif vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
      reread(buffer)
    else
      vim.cmd.bdelete(buffer)
    end
  end
end

---Asks, and on a yes saves the files.
---@async
---@param uris string[]
---@return boolean saved
function M.offer_to_save(uris)
  local names = table.concat(vim.tbl_map(project.display, uris), ', ')
  local question = ('Fixes are written to disk. Save %s first?'):format(names)
  if messages.choose(question, { 'Save and continue' }) == nil then
    return false
  end
  for _, buffer in ipairs(loaded(uris)) do
    local saved, err = pcall(vim.api.nvim_buf_call, buffer, function()
      vim.cmd('silent update')
    end)
    if not saved then
      messages.notify(tostring(err), vim.log.levels.ERROR)
      return false
    end
  end
  return true
end

return M
