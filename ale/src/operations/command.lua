-- Runs a console command for the operator.

local expect = require("base.refusals").expect
local text = require("base.text")
local link = require("wire.link")

local operation = {}

function operation.run(op)
    expect(type(op.command) == "string" and op.command:find("[^ ]") and #op.command <= 4096
        and not op.command:find(text.CONTROL), "`command` is one line, of 4,096 bytes at most")
    if text.fold(op.command):find("^[ .!]*reload +ale") then
        link.reload()
    else
        RunCommand(op.command)
    end
end

return operation
