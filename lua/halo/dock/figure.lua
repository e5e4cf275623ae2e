-- The table of violations as a picture: a column for each restraint, and a row for each level that was reached.
local core = require "halo.core"
local gnuplot = require "halo.plot.gnuplot"

local PALE_TO_RED = "0 '#fff5f0', 1 '#fcbba1', 2 '#fb6a4a', 3 '#cb181d', 4 '#67000d'"
local MOST_LABELS = 16 -- cells along a side that still have room for their numbers

---@param count integer
---@return string
local function ticks(count)
  local list, step = {}, math.ceil(count / 20)
  for i = step, count, step do list[#list + 1] = ("'%d' %d"):format(i, i) end
  return "(" .. table.concat(list, ", ") .. ")"
end

---@param found halo.Docking
---@param script halo.plot.Script
---@param options halo.PlotOptions
return function(found, script, options)
  local M, K, cells = #found.restraints, found.highest, {}
  for k = 1, K do
    for i, share in ipairs(found.violations[k]) do cells[#cells + 1] = ("ddd"):pack(i, k, share) end
  end
  for name in pairs(options) do
    if name:find "log$" or name:find "range$" then core.fail("the table of violations takes no " .. name) end
  end
  local roomy = M <= MOST_LABELS
  local what = options.zlabel or "Share that violate it"
  local marked = K < M and found.suspects[1]
  local xlabel = options.xlabel or marked and "Restraint (* is suspect)" or "Restraint"
  local ylabel = options.ylabel or "Restraints met, at least"
  script:begin(math.min(math.max(150 + 32 * M, 369), 709), math.min(math.max(110 + 22 * K, 220), 480))
  script:title(options.title or "", ("%s%s. Down: %s"):format(what, roomy and "" or ", in tenths", ylabel:lower()))
  script:add("set xrange [0.5:%s]; set yrange [%s:0.5]; set cbrange [0:1]", math.max(M, 1) + 0.5, math.max(K, 1) + 0.5)
  script:add("set xtics %s scale 0; set ytics %s scale 0", ticks(math.max(M, 1)), ticks(math.max(K, 1)))
  if marked then
    script:add("set link x2; set x2tics ('*' %s) scale 0", table.concat(found.suspects, ", '*' "))
  end
  script:add("set xlabel %s noenhanced", script:quoted(xlabel))
  if K == 0 then
    return script:add "set label 'No complex meets a restraint' at graph 0.5,0.5 center; plot 0 notitle"
  end
  local source = script:source(table.concat(cells), 3)
  local labels = gnuplot.format("%s using 1:2:(sprintf('%%.2f', $3))", source)
  if not script.format then
    return script:add("plot %s with labels", roomy and labels or source .. " using 1:2:(sprintf('%d', 9.99 * $3))")
  end
  script:add("set ylabel %s noenhanced; set cblabel %s noenhanced", script:quoted(ylabel), script:quoted(what))
  script:add("set palette defined (%s)", PALE_TO_RED)
  local plots = { source .. " using 1:2:(0.5):(0.5):3 with boxxyerror fillstyle solid linecolor palette" }
  if roomy then
    plots[2] = labels .. ":($3 > 0.6 ? 0xffffff : 0) with labels font ',9' textcolor rgb variable"
  end
  script:add("plot %s", table.concat(plots, ", "))
end
