-- Drives the language server through Neovim's own client, set up as the manual says. With
-- `enfilade` on the PATH: nvim --headless --clean -l editors/neovim/test.lua

local folder = vim.fn.tempname() .. " é"
vim.fn.mkdir(folder, "p")
vim.env.XDG_CACHE_HOME = folder .. "/cache"
vim.cmd.filetype("on")
dofile(vim.fs.dirname(arg[0]) .. "/enfilade.lua")

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "never saw " .. what)
end

---@param number integer
---@return string
local function line(number)
  return vim.fn.getline(number)
end

---@param pattern string
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, "no " .. pattern)
end

---@param method string
---@return any
local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  ---@diagnostic disable-next-line: param-type-mismatch
  local answers = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return select(2, next(answers)).result
end

local house = folder .. "/house.rules"
vim.fn.writefile({
  "variant house of ccc",
  'rule shoot() -> Int { log "🥁 Feu à volonté"; voley(1, rifle, 14in) }',
  "setting   wet=true",
}, house)
vim.cmd.edit(vim.fn.fnameescape(house))

await("the misspelling", function()
  return #vim.diagnostic.get(0) == 1
end)
local found = vim.diagnostic.get(0)[1]
assert(line(2):sub(found.col + 1, found.end_col) == "voley")

go_to("voley")
vim.lsp.buf.code_action({ apply = true })
await("the quick fix", function()
  return line(2):find("; volley(1,", 1, true) ~= nil and #vim.diagnostic.get(0) == 0
end)

go_to("volley")
assert(ask("hover").contents.value:find("Mean 0.5", 1, true))
assert(ask("documentSymbol")[1].name == "shoot")

vim.lsp.buf.format({ timeout_ms = 60000 })
assert(line(3) == "setting wet = true")

vim.fn.append(3, "amend modifiers deduc")
go_to("deduc")
assert(vim.iter(ask("completion")):any(function(item)
  return item.label == "deductions"
end))

go_to("volley")
vim.lsp.buf.references()
await("the references", function()
  return #vim.fn.getqflist() > 2
end)
vim.cmd.cclose()

vim.o.hidden = true
go_to("volley")
vim.lsp.buf.definition()
await("the bundled rule", function()
  return vim.fn.expand("%:t") == "ccc_fire.rules"
end)
assert(vim.fn.expand("<cword>") == "volley")

print("Neovim's client is served.\n")
