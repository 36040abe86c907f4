-- Shows the server's messages, questions and progress.
local diff = require('geo.diff')

local M = {}

---@param text string
---@param level? integer one of vim.log.levels
function M.notify(text, level)
  vim.notify('geo: ' .. text, level or vim.log.levels.INFO)
end

---@type table<lsp.MessageType, integer>
local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@param params lsp.ShowMessageParams
function M.show(_, params)
  M.notify(params.message, levels[params.type])
end

---@return boolean
local function user_is_typing()
  return vim.api.nvim_get_mode().mode ~= 'n'
end

---Verification ends at any moment, and a prompt would take what the user is typing for its answer.
---@param callback fun()
local function when_not_typing(callback)
  vim.schedule(function()
    if not user_is_typing() then
      return callback()
    end
    vim.api.nvim_create_autocmd('ModeChanged', {
      pattern = '*:n',
      once = true,
      callback = function()
        when_not_typing(callback)
      end,
    })
  end)
end

---Waits, in the coroutine of a request handler, for the user's choice.
---@async
---@param question string
---@param choices string[]
---@return integer? index nil if the question was dismissed
function M.choose(question, choices)
  local handler = coroutine.running()
  when_not_typing(function()
    vim.cmd.redraw()
    -- The built-in prompt throws on CTRL-C, and the server must get an answer all the same.
    local asked = pcall(vim.ui.select, choices, { kind = 'lsp_message', prompt = question }, function(_, index)
      vim.cmd.redraw()
      coroutine.resume(handler, index)
    end)
    if not asked then
      coroutine.resume(handler)
    end
  end)
  return coroutine.yield()
end

---@async
---@param params lsp.ShowMessageRequestParams
---@return lsp.MessageActionItem|vim.NIL
function M.ask(_, params)
  local titles = vim.tbl_map(function(action)
    return action.title
  end, params.actions or {})
  local index = M.choose(params.message, titles)
  if not index then
    diff.close_preview()
    return vim.NIL
  end
  return params.actions[index]
end

---Echoes each step on one line, which never asks for a key press.
---@param err lsp.ResponseError?
---@param params lsp.ProgressParams
---@param context lsp.HandlerContext
function M.show_progress(err, params, context)
  vim.lsp.handlers['$/progress'](err, params, context)
  if vim.g.geo_progress == false or user_is_typing() then
    return
  end
  local step = params.value --[[@as {kind: string, title: string?, message: string?}]]
  local text = step.kind == 'end' and '' or 'geo: ' .. (step.message or step.title or '')
  vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, vim.v.echospace - 1) } }, false, {})
end

return M
