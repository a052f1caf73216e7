# Teaches Argo CD the health of a WorkflowRun and a RunTrigger, and adds the actions resume, suspend, answer and cancel to runs.
#
#   kubectl patch configmap argocd-cm -n argocd --type merge --patch-file config/gitops/argocd-cm.yaml
#
# It is also a kustomize patch. The scripts do without Lua's string library, which Argo CD withholds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.reprise.dev_WorkflowRun: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for Reprise to read the spec."}
    end

    local holds, message = {}, ""
    for _, condition in ipairs(status.conditions or {}) do
      holds[condition.type] = condition.status == "True"
      if condition.type == "Ready" then message = condition.message end
    end

    -- Other branches may go on while a step is paused, so the pauses are listed in any phase.
    local pauses = {}
    for _, pause in ipairs(status.pauses or {}) do
      table.insert(pauses, pause.id .. " (" .. pause.reason .. ")")
    end
    if #pauses > 0 then message = "Open pauses: " .. table.concat(pauses, ", ") .. ". " .. message end

    -- A cancelled run is Degraded, since a later sync wave must not take its work for done.
    if status.reason == "Cancelled" then message = "The run was cancelled: " .. message end

    local health = "Progressing"
    if holds.Ready then
      health = "Healthy"
    elseif holds.Stalled then
      health = "Degraded"
    elseif holds.Paused or status.reason == "DryRun" then
      -- A dry run has ended, but a later sync wave must not take its effects for done.
      health = "Suspended"
    end
    return {status = health, message = message}

  resource.customizations.health.reprise.dev_RunnerPool: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for Reprise to read the spec."}
    end
    local health, message = "Progressing", ""
    for _, condition in ipairs(status.conditions or {}) do
      message = condition.message
      if condition.status == "True" and condition.type == "Ready" then health = "Healthy" end
      if condition.status == "True" and condition.type == "Stalled" then health = "Degraded" end
    end
    return {status = health, message = message}

  resource.customizations.actions.reprise.dev_WorkflowRun: |
    discovery.lua: |
      -- Reprise offers such a command only for a pause that a resume without options can end.
      local function isPlainResume(command)
        if command.resume == nil or command.budget ~= nil then return false end
        for field in pairs(command.resume) do
          if field ~= "pause" then return false end
        end
        return true
      end
      local status = obj.status or {}
      local finished = status.phase == "Succeeded" or status.phase == "Abandoned"
      local resumable = not finished and (obj.spec.suspend == true or #(obj.spec.stop or {}) > 0)
      local asking = false
      for _, pause in ipairs(status.pauses or {}) do
        for _, command in ipairs(pause.commands or {}) do
          local entry = command.resume or {}
          resumable = resumable or isPlainResume(command)
          -- An action cannot say who has pressed it, so it is of no use to approvers.
          asking = asking or (pause.approvers == nil and (entry.choice ~= nil or entry.answer ~= nil))
        end
      end
      return {
        resume = {disabled = not resumable, iconClass = "fa fa-fw fa-play-circle"},
        suspend = {disabled = finished or (obj.spec.suspend == true and obj.spec.suspendUntil == nil), iconClass = "fa fa-fw fa-pause-circle"},
        cancel = {disabled = finished or (obj.spec.cancel or "") ~= "", iconClass = "fa fa-fw fa-stop-circle", params = {{name = "reason"}}},
        answer = {
          disabled = not asking, iconClass = "fa fa-fw fa-comment",
          params = {{name = "pause"}, {name = "reply"}, {name = "note"}},
        },
      }
    definitions:
      - name: suspend
        action.lua: |
          if obj.spec.suspendUntil ~= nil then obj.spec.suspendReason, obj.spec.suspendUntil = nil, nil end
          obj.spec.suspend = true
          return obj
      - name: cancel
        action.lua: |
          local reason = (actionParams or {}).reason or ""
          if reason == "" then reason = "Cancelled in Argo CD." end
          obj.spec.cancel = reason
          return obj
      - name: resume
        action.lua: |
          -- Reprise offers such a command only for a pause that a resume without options can end.
          local function isPlainResume(command)
            if command.resume == nil or command.budget ~= nil then return false end
            for field in pairs(command.resume) do
              if field ~= "pause" then return false end
            end
            return true
          end
          if obj.spec.suspend or #(obj.spec.stop or {}) > 0 then
            obj.spec.suspend, obj.spec.stop, obj.spec.suspendReason, obj.spec.suspendUntil = nil, nil, nil, nil
            return obj
          end
          local entries, answered = obj.spec.resume or {}, {}
          for _, entry in ipairs(entries) do answered[entry.pause] = true end
          for _, pause in ipairs((obj.status or {}).pauses or {}) do
            for _, command in ipairs(pause.commands or {}) do
              if isPlainResume(command) and not answered[pause.id] then
                if #entries >= 100 then table.remove(entries, 1) end -- the list's limit
                table.insert(entries, {pause = pause.id})
                obj.spec.resume = entries
                return obj
              end
            end
          end
          error("No open pause takes a plain resume. status.pauses has the ways on.", 0)
      - name: answer
        action.lua: |
          -- The caller names the pause, so that a late reply cannot answer the next question.
          local id, reply, note = actionParams.pause or "", actionParams.reply or "", actionParams.note or ""
          local entries, question = obj.spec.resume or {}, nil
          for _, pause in ipairs((obj.status or {}).pauses or {}) do
            for _, command in ipairs(pause.commands or {}) do
              local entry = command.resume or {}
              if pause.id == id and (entry.choice ~= nil or entry.answer ~= nil) then question = pause end
            end
          end
          if question == nil then error("No open question has the pause id '" .. id .. "'. The run's health message has the ids.", 0) end
          for _, entry in ipairs(entries) do
            if entry.pause == id then error("Pause " .. id .. " has been answered already.", 0) end
          end

          local entry, choices = {pause = id}, {}
          for _, command in ipairs(question.commands or {}) do
            local choice = (command.resume or {}).choice
            if choice ~= nil then table.insert(choices, choice) end
            if choice == reply then entry.choice = reply end
          end
          if #choices == 0 then
            if reply == "" then error("The reply is empty.", 0) end
            entry.answer = reply
          elseif entry.choice == nil then
            error("The reply must be one of: " .. table.concat(choices, ", ") .. ".", 0)
          end
          if note ~= "" then entry.note = note end
          if #entries >= 100 then table.remove(entries, 1) end -- the list's limit
          table.insert(entries, entry)
          obj.spec.resume = entries
          return obj

  resource.customizations.health.reprise.dev_RunTrigger: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for Reprise to read the spec."}
    end

    -- A suspended trigger is Healthy, since it is as git says and must hold no later sync wave.
    local health, message = "Progressing", ""
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then message = condition.message end
      if condition.type == "Ready" and condition.status == "True" then health = "Healthy" end
      if condition.type == "Stalled" and condition.status == "True" then health = "Degraded" end
    end
    return {status = health, message = message}
