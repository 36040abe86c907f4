-- Shows a planned fix as a unified diff in a split.
local project = require('geo.project')
local scratch = require('geo.scratch')

local M = {}

---@class geo.ChangedFile
---@field uri string
---@field before string
---@field after string
---@field created boolean

---@class geo.Diff
---@field title string
---@field requested boolean whether the user asked to see it
---@field files geo.ChangedFile[]

---@diagnostic disable-next-line: deprecated
local unified = vim.text.diff or vim.diff

local requested = false

---@param file geo.ChangedFile
---@return string[]
local function lines_of(file)
  local name = project.display(file.uri):gsub('%c', '?')
  local hunks = unified(file.before, file.after, { ctxlen = 3 }) --[[@as string]]
  local header = { '--- ' .. (file.created and '/dev/null' or name), '+++ ' .. name }
  return vim.list_extend(header, vim.split(hunks, '\r?\n', { trimempty = true }))
end

---@param diff geo.Diff
function M.show(diff)
  local lines = {}
  for _, file in ipairs(diff.files) do
    vim.list_extend(lines, lines_of(file))
  end
  requested = diff.requested
  scratch.open('diff', lines, { filetype = 'diff', enter = false })
end

function M.close()
  scratch.close('diff')
end

---Closes the diff unless the user asked for it. They may have dismissed the prompt in order to scroll it.
function M.close_preview()
  if not requested then
    M.close()
  end
end

return M
