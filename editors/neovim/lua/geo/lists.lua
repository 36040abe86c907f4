-- Fills the quickfix list with routes or findings.
local M = {}

---@class geo.Route
---@field path string
---@field location? lsp.Location|vim.NIL
---@field summary string
---@field facts {name: string, known: boolean, text: string}[]

---@class geo.Site
---@field name string
---@field routes geo.Route[]

---@param route geo.Route
---@return string
local function title_of(route)
  for _, fact in ipairs(route.facts) do
    if fact.name == 'title' then
      return fact.known and fact.text or 'title unknown'
    end
  end
  return ''
end

---@param sites geo.Site[]
function M.routes(sites)
  local items = {}
  for _, site in ipairs(sites) do
    for _, route in ipairs(site.routes) do
      local location = route.location ~= vim.NIL and route.location or nil --[[@as lsp.Location?]]
      table.insert(items, {
        module = (#sites > 1 and site.name .. ' ' or '') .. route.path,
        filename = location and vim.uri_to_fname(location.uri),
        lnum = location and location.range.start.line + 1,
        text = route.summary .. ' · ' .. title_of(route),
      })
    end
  end
  local width = vim.iter(items):fold(0, function(widest, item)
    return math.max(widest, vim.fn.strdisplaywidth(item.module))
  end)
  local function format(range)
    return vim.tbl_map(function(item)
      return item.module .. (' '):rep(width - vim.fn.strdisplaywidth(item.module) + 2) .. item.text
    end, vim.list_slice(items, range.start_idx, range.end_idx))
  end
  vim.fn.setqflist({}, ' ', { title = 'geo routes', items = items, quickfixtextfunc = format })
  vim.cmd('botright copen')
end

---@param client vim.lsp.Client
function M.findings(client)
  local namespace = vim.lsp.diagnostic.get_namespace(client.id, false)
  local items = vim.diagnostic.toqflist(vim.diagnostic.get(nil, { namespace = namespace }))
  if #items == 0 then
    return require('geo.messages').notify('no findings')
  end
  vim.fn.setqflist({}, ' ', { title = 'geo findings', items = items })
  vim.cmd('botright copen')
end

return M
