-- Holds the server's latest status and puts it into words.
local M = {}

---@class geo.Status
---@field busy boolean
---@field activity string
---@field sites {uri: string, name: string, framework: string, routes: integer}[]
---@field findings table<'high'|'medium'|'low'|'info', integer>
---@field problems integer

---@type geo.Status?
local latest

---@param status geo.Status?
function M.update(status)
  latest = status
  vim.api.nvim_exec_autocmds('User', { pattern = 'GeoStatus', modeline = false })
  vim.cmd('redrawstatus!')
end

function M.forget()
  if not require('geo.server').client() then
    M.update(nil)
  end
end

---@param number integer
---@param noun string
---@return string
local function count(number, noun)
  return ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
end

---@return string
function M.short()
  if not latest or #latest.sites == 0 then
    return ''
  elseif latest.busy then
    return 'geo …'
  end
  local findings = latest.findings
  local total = findings.high + findings.medium + findings.low + findings.info + latest.problems
  return total == 0 and 'geo ✓' or 'geo ' .. total
end

---A line for each site, then the totals.
---@param status geo.Status
---@return string[]
function M.describe(status)
  if #status.sites == 0 then
    return { 'no site found in this project' }
  end
  local lines = {}
  for _, site in ipairs(status.sites) do
    table.insert(lines, ('%s: %s, %s'):format(site.name, site.framework, count(site.routes, 'route')))
  end
  local found = status.findings
  table.insert(lines, ('findings: %d high, %d medium, %d low, %d info'):format(found.high, found.medium, found.low, found.info))
  if status.problems > 0 then
    table.insert(lines, count(status.problems, 'problem') .. ' with the configuration or files')
  end
  if status.busy then
    table.insert(lines, status.activity)
  end
  return lines
end

return M
