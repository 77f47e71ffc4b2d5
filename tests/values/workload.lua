-- SPDX-License-Identifier: GPL-2.0
-- Passes through much of the interpreter once, for scripts/prove-gdb.
local numbers = { 5, 3, 9, 1 }
table.sort(numbers, function(a, b) return a > b end)
table.insert(numbers, 2, 7 // 2)
local text = table.concat(numbers, ","):gsub("(%d)", "<%1>"):upper():rep(2, " ")
for word in text:gmatch("[^,]+") do text = word:reverse() .. #word end
local counter = coroutine.wrap(function(n) for i = 1, n do coroutine.yield(i << 2) end end)
local packed = string.pack("<i2s4z", counter(2), "ab", "cd")
local object = setmetatable({}, { __index = function(_, key) return key end })
print(string.format("%5.2f %q %x", math.pi, text, 255), string.unpack("<i2s4z", packed))
print(pcall(error, "no"), object.name, utf8.char(228), utf8.len("äb"), tonumber("0x1f"), text:find("%d", 1))
print(load(string.dump(load("local a <const> = 3; goto b; ::b:: return a % 2, ...")))(select(-1, 1, 2)))
print(debug.traceback("here"), table.unpack(table.move(numbers, 1, 2, 3)))
