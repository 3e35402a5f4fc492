-- Drives `gpuproof lsp` from headless Neovim, set up as docs/guide/editors.md says.
-- Runs in the repository's root, with gpuproof on the PATH.

if vim.fn.has('nvim-0.12') == 0 then
  print('this test needs Neovim 0.12 or later\n')
  vim.cmd('cquit 77')
end

local ERROR, WARN, HINT = vim.diagnostic.severity.ERROR, vim.diagnostic.severity.WARN, vim.diagnostic.severity.HINT

-- Neovim removes this folder when it exits.
local scratch = vim.fn.tempname()
local project = scratch .. '/déjà vu'
vim.fn.mkdir(project, 'p')
vim.env.XDG_CACHE_HOME = scratch .. '/cache'

local function expect(actual, wanted)
  assert(vim.deep_equal(actual, wanted), vim.inspect(actual) .. ' is not ' .. vim.inspect(wanted))
end

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'never saw ' .. what .. ': ' .. vim.inspect(vim.diagnostic.get()))
end

local function write(name, text)
  vim.fn.writefile(vim.split(text, '\n'), project .. '/' .. name, 'b')
end

local function edit(name)
  vim.cmd.edit(vim.fn.fnameescape(project .. '/' .. name))
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

local function await_severities(wanted, buffer)
  await('the severities ' .. vim.inspect(wanted), function()
    local severities = vim.tbl_map(function(each) return each.severity end, vim.diagnostic.get(buffer or 0))
    return vim.deep_equal(severities, wanted)
  end)
  return vim.diagnostic.get(buffer or 0)[1]
end

local function await_lens(start)
  await('the lens ' .. start, function()
    local lenses = vim.lsp.codelens.get({ bufnr = 0 })
    return #lenses == 1 and vim.startswith(lenses[1].lens.command.title, 'gpuproof: ' .. start)
  end)
end

local function hover(line)
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.lsp.buf.hover()
  await('a hover', function() return vim.b.lsp_floating_preview ~= nil end)
  local window = vim.b.lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

local function act(line, start)
  local before = text()
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(each) return vim.startswith(each.title, start) end })
  await('the action ' .. start, function() return text() ~= before end)
end

local function run()
  local page = table.concat(vim.fn.readfile('docs/guide/editors.md'), '\n')
  assert(loadstring(page:match('```lua\n(.-)```')))()
  local status
  vim.lsp.config('gpuproof', { on_exit = function(code, signal) status = { code, signal } end })
  write('gpuproof.toml', '')

  -- An edit that is not saved brings a race, with the other access.
  write('shift.cl', [[
// gpuproof: block=64 grid=any
__kernel void shift(__global int *out) {
  __local int tile[64];
  int t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  /* é😀 */ out[get_global_id(0)] = tile[(t + 1) % 64];
}
]])
  edit('shift.cl')
  local original = text()
  await_lens('proved for any number of blocks of 64 threads')
  assert(hover(2):find("'out' has at least", 1, true))
  vim.cmd('6delete')
  local race = await_severities({ ERROR })
  expect(race.code, 'race')
  expect(vim.api.nvim_buf_get_text(0, race.lnum, race.col, race.end_lnum, race.end_col, {}), { 'tile[(t + 1) % 64]' })
  local other = race.user_data.lsp.relatedInformation[1]
  expect({ vim.uri_to_bufnr(other.location.uri), other.location.range.start.line }, { vim.fn.bufnr(), 4 })
  assert(vim.startswith(other.message, 'written here by thread'))
  await_lens('bug: 1 fault')

  -- The proved fix cures it.
  act(6, 'Insert barrier')
  expect(text(), original)
  await_severities({})
  await_lens('proved')

  -- So does an `allow`, which leaves a hint.
  vim.cmd('6delete')
  await_severities({ ERROR })
  act(6, 'Allow race')
  expect(vim.fn.getline(6), '  // gpuproof: allow race -- TODO: say why this is harmless')
  await_severities({ HINT })

  -- A condition goes above the template line, in a file with a byte order mark and CR LF.
  write('stage.cu', '\239\187\191' .. ([[
template <typename T>
__global__ void stage() {
  __shared__ T tile[64];
  tile[threadIdx.x] = 1;
}
template __global__ void stage<int>();
]]):gsub('\n', '\r\n'))
  edit('stage.cu')
  await_severities({ WARN })
  await_lens('stage<int>: conditional')
  act(2, 'State')
  assert(text():find('^// gpuproof: [^\r\n]*\ntemplate <typename T>\n'), text())
  await_severities({})
  await_lens('stage<int>: proved')

  -- A header's unsaved text counts for the file that includes it.
  write('index.h', '#define INDEX get_global_id(0)\n')
  write('fill.cl', '#include "index.h"\n__kernel void fill(__global int *out) { out[INDEX] = get_global_id(0); }\n')
  edit('fill.cl')
  local fill = vim.fn.bufnr()
  vim.fn.append(1, '// gpuproof: block=64 grid=any')
  await_lens('proved for any number of blocks of 64')
  edit('index.h')
  await('the header attached', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  vim.fn.setline(1, '#define INDEX 0')
  await_severities({ ERROR }, fill)
  vim.cmd.buffer(fill)
  await_lens('bug')

  -- A recorded run gives a file its launches and buffers.
  local source = table.concat(vim.fn.readfile('examples/gradient.py'), '\n'):match('TEMPLATE = """(.-)"""')
  write('run.launches', table.concat(vim.fn.readfile('examples/gradient.launches'), '\n'))
  write('gpuproof.toml', "[[files]]\npaths = ['gradient.cl']\nlaunches = 'run.launches'\n")
  write('gradient.cl', source:format('1'))
  edit('gradient.cl')
  expect(await_severities({ ERROR }).code, 'bounds')
  vim.fn.setline(4, '    image[y * width + x] = 1;')
  await_severities({})
  await_lens('proved for 7')
  vim.cmd.buffer(fill)

  -- A configuration that another program writes counts at once.
  write('gpuproof.toml', "checks = ['bounds']\n")
  await_severities({})
  write('gpuproof.toml', 'colour = 1\n')
  assert(await_severities({ ERROR }).message:find('colour', 1, true))

  local clients = vim.lsp.get_clients()
  expect(#clients, 1)
  clients[1]:stop()
  await('the server exit', function() return status ~= nil end)
  expect(status, { 0, 0 })
end

local passed, failure = xpcall(run, debug.traceback)
io.stdout:write(passed and 'passed' or failure, '\n')
vim.cmd(passed and 'qall!' or 'cquit')
