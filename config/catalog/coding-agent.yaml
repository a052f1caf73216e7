apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: coding-agent
spec:
  description: Has the open-source coding agent pi work on the files. It keeps its session, counts its cost, and waits out usage limits.
  parameters:
    - {name: prompt, description: What to do. Open findings and notes are added to it.}
    - {name: model, description: "The model, as PROVIDER/NAME."}
    - {name: secret, description: A Secret whose key token is the provider's API key.}
    - {name: image, description: "An image with bash, Node.js 20.6 or later, and npm's @mariozechner/pi-coding-agent."}
    - {name: usd, type: number, default: 5, description: "The dollars that it may spend, fix rounds included."}
    - {name: providers, type: json, default: {}, description: "Providers of your own, as in pi's models.json. Their apiKey is TOKEN."}
  set: {defaults.image: inputs.image}
  steps:
    - name: work
      set: {env.TOKEN.valueFrom.secretKeyRef.name: inputs.secret, budget.usd: inputs.usd}
      with: {PROMPT: inputs.prompt, MODEL: inputs.model, MODELS: "{'providers': inputs.providers}"}
      requires: [node, pi]
      keepHome: [.pi/sessions]
      saveEvery: 1m
      retry: {attempts: 3, keepFiles: true}
      usage:
        - {meter: usd, match: '^spent (\S+) usd'}
        - {meter: tokens, match: '^spent .* (\d+) tokens$'}
      pauseOn:
        - match: '(?i)^stopped: .*?(\b429\b|usage limit|rate.limit|overloaded)(.*?try again in ~?(?P<until>(\d+(\.\d+)? ?(ms|[dhms][a-z]*) ?)+))?'
          wait: 10m
      env:
        - {name: TOKEN, valueFrom: {secretKeyRef: {key: token}}}
        - {name: PI_OFFLINE, value: "1"} # no update checks and no downloads
        - {name: PI_TELEMETRY, value: "0"}
        - name: WRITE_PROMPT
          value: |
            const read = (path) => require('fs').readFileSync(path, 'utf8');
            const {last, findings = [], notes = []} = JSON.parse(read(process.env.REPRISE_CONTEXT));
            console.log(read(process.env.REPRISE_INPUTS + '/PROMPT'));
            if (last) console.log('\nYour last attempt at this was cut short. Continue from the files as they are.');
            for (const finding of findings) console.log(`\nFix this: ${finding.location ?? ''} ${finding.message}`);
            for (const note of notes) console.log(`\nNote: ${note.text}`);
        - name: WRITE_LOG # The model's own text is indented, so that usage and pauseOn never match it.
          value: |
            const indent = (text) => text.replace(/^/gm, '  ');
            let last = {stopReason: 'error', errorMessage: 'the model gave no answer'}, answer = '', rest = '';
            const onEvent = (line) => {
              const {type, message} = JSON.parse(line);
              if (type !== 'message_end' || message.role !== 'assistant') return;
              last = message;
              answer = message.content.filter((part) => part.type === 'text').map((part) => part.text).join('\n');
              if (answer) console.log(indent(answer));
              for (const part of message.content.filter((part) => part.type === 'toolCall')) {
                console.log(indent(`${part.name} ${JSON.stringify(part.arguments).slice(0, 200)}`));
              }
              console.log(`spent ${message.usage.cost.total.toFixed(6)} usd, ${message.usage.totalTokens} tokens`);
            };
            process.stdin.setEncoding('utf8').on('data', (text) => { // readline may also split at U+2028, which JSON allows in a string
              const lines = (rest + text).split('\n');
              rest = lines.pop();
              lines.forEach(onEvent);
            }).on('end', () => {
              require('fs').writeFileSync(process.env.REPRISE_OUTPUTS + '/answer', answer);
              if (last.stopReason === 'stop') return;
              console.log('stopped: ' + (last.errorMessage ?? last.stopReason).replace(/\s+/g, ' ').slice(0, 1000));
              process.exitCode = 1;
            });
      run: |
        export PI_CODING_AGENT_DIR=$TMPDIR/pi
        mkdir -p "$PI_CODING_AGENT_DIR"
        cp "$REPRISE_INPUTS/MODELS" "$PI_CODING_AGENT_DIR/models.json"
        echo '{"retry": {"enabled": false}}' > "$PI_CODING_AGENT_DIR/settings.json" # a pause waits without a pod
        node -e "$WRITE_PROMPT" |
          pi --mode json --no-extensions --session-dir ~/.pi/sessions --continue --model "$MODEL" --api-key "$TOKEN" |
          node -e "$WRITE_LOG"
      outputs: [{name: answer}]
  outputs:
    - {name: answer, value: steps.work.outputs.answer}
