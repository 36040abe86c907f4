-- Read-only splits for text that belongs to no file.
local M = {}

---@param name string
function M.close(name)
  local buffer = vim.fn.bufnr('^geo://' .. name .. '$')
  if buffer ~= -1 then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

---Opens `lines` across the top of the screen, where a prompt cannot cover them,
---in place of any earlier split of the same name.
---@param name string
---@param lines string[]
---@param options {filetype: string, enter: boolean}
---@return integer buffer
---@return integer window
function M.open(name, lines, options)
  M.close(name)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'geo://' .. name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].modeline = false

  local height = math.min(#lines, math.floor(vim.o.lines * 0.6))
  local window = vim.api.nvim_open_win(buffer, options.enter, { split = 'above', win = -1, height = height })
  for option, value in pairs({ number = false, relativenumber = false, signcolumn = 'no', wrap = false }) do
    vim.api.nvim_set_option_value(option, value, { win = window, scope = 'local' })
  end
  vim.wo[window].winfixheight = true
  vim.bo[buffer].filetype = options.filetype
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, nowait = true, desc = 'Close' })
  return buffer, window
end

return M
