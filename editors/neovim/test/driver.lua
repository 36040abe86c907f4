-- Drives Neovim as a user would. Each scenario beside this file is run by ../../neovim_test.go.
local M = {}

-- Generous: it only bounds how long a failure takes on a busy machine.
local timeout_ms = 120000

vim.o.swapfile = false

---@type string[]
M.notifications = {}
---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(text)
  print('notified: ' .. text .. '\n')
  table.insert(M.notifications, text)
end

---@type string[]
M.progress = {}
vim.api.nvim_create_autocmd('LspProgress', {
  callback = function(event)
    local step = event.data.params.value
    table.insert(M.progress, step.kind .. ' ' .. (step.message or step.title or ''))
  end,
})

---@class test.Prompt
---@field text string
---@field choices string[]
---@field answer fun(index: integer?)

---@type test.Prompt[]
local prompts = {}
---@diagnostic disable-next-line: duplicate-set-field
vim.ui.select = function(items, options, on_choice)
  local choices = vim.tbl_map(options.format_item or tostring, items)
  print(('asked: %s [%s]\n'):format(options.prompt, table.concat(choices, ' | ')))
  local function answer(index)
    on_choice(items[index], index)
  end
  table.insert(prompts, { text = options.prompt, choices = choices, answer = answer })
end

---@generic T
---@param what string
---@param find fun(): T?
---@return T
function M.wait_for(what, find)
  local found
  local function done()
    found = find()
    return found and true or false
  end
  assert(vim.wait(timeout_ms, done, 20), 'timed out waiting for ' .. what)
  return found
end

---@param texts string[]
---@param part string
---@return integer?
function M.index_of(texts, part)
  for index, text in ipairs(texts) do
    if text:find(part, 1, true) then
      return index
    end
  end
end

---@param text string
---@param ... string
function M.contains(text, ...)
  for _, part in ipairs({ ... }) do
    assert(text:find(part, 1, true), ('%q is not in:\n%s'):format(part, text))
  end
end

---@param got any
---@param want any
function M.equal(got, want)
  assert(vim.deep_equal(got, want), ('got %s, want %s'):format(vim.inspect(got), vim.inspect(want)))
end

---Waits for the next prompt, which must hold each of the given texts, and answers it.
---@param choice string|false part of the choice to pick, or false to dismiss the prompt
---@param ... string
function M.answer(choice, ...)
  M.wait_for_prompt()
  local prompt = table.remove(prompts, 1)
  M.contains(prompt.text, ...)
  prompt.answer(choice and assert(M.index_of(prompt.choices, choice), 'no choice ' .. choice) or nil)
end

function M.wait_for_prompt()
  M.wait_for('a prompt', function()
    return prompts[1]
  end)
end

---@param texts string[] a list that grows
---@param part string
function M.wait_for_text(texts, part)
  M.wait_for(part, function()
    return M.index_of(texts, part)
  end)
end

---@return vim.lsp.Client
function M.client()
  return M.wait_for('the server', function()
    return vim.lsp.get_clients({ name = 'geo', bufnr = 0 })[1]
  end)
end

---@param file string
---@return integer buffer
function M.open(file)
  vim.cmd.edit(vim.fn.fnameescape(file))
  M.client()
  return vim.api.nvim_get_current_buf()
end

---@param buffer integer
---@return string
function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n') .. '\n'
end

---@param file string
---@return string
function M.disk(file)
  return vim.fn.readblob(file)
end

---@param check string
---@return vim.Diagnostic?
local function finding(check)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return diagnostic.source == 'geo' and diagnostic.code == check
  end)
end

---Waits for a finding in the current buffer and puts the cursor on it.
---@param check string
---@return vim.Diagnostic
function M.go_to(check)
  local found = M.wait_for(check, function()
    return finding(check)
  end)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  return found
end

---@param check string
function M.wait_until_gone(check)
  M.wait_for(check .. ' to go', function()
    return not finding(check)
  end)
end

---@param buffer integer
---@param text string
function M.wait_for_buffer(buffer, text)
  M.wait_for('the buffer to hold:\n' .. text, function()
    return M.text(buffer) == text
  end)
end

---@return string text of the floating window
function M.hover()
  vim.lsp.buf.hover()
  local window = M.wait_for('the hover', function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(window)
      return vim.api.nvim_win_get_config(window).relative ~= ''
    end)
  end)
  local text = M.text(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

---@param check string
---@param title string part of the action's title
function M.pick_action(check, title)
  M.go_to(check)
  vim.lsp.buf.code_action()
  M.answer(title)
end

---@param name string
---@return string? text of the plugin's split, if it is open
function M.split(name)
  local buffer = vim.fn.bufnr('^geo://' .. name .. '$')
  return vim.fn.bufwinid(buffer) ~= -1 and M.text(buffer) or nil
end

---Lets the shop's verify command end.
function M.open_gate()
  vim.fn.writefile({}, 'gate')
end

return M
