import {readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';

const SCRIPT = String.raw`
printf '%s\0' "$@" >"$CACO_RUN_DIR/arguments"
for word; do
  case $prompt in --settings) settings=$word;; --session-id | --resume) session=$word;; esac
  prompt=$word
done
hook=$(node -p 'JSON.parse(fs.readFileSync(process.argv[1])).hooks.Stop[0].hooks[0].command' "$settings")
transcript=$HOME/.claude/projects/stand-in/$session.jsonl

report() {
  printf '{"hook_event_name":"%s","session_id":"%s","transcript_path":"%s"%s}' "$1" "$session" "$transcript" "$2" |
    sh -c "$hook"
}
dialog() {
  printf '\033[2J\033[H────────────────────────\n %b\n ❯ 1. Yes\n   2. No\n\n esc to cancel\n' "$1"
  read -r _
  printf '\033[2J\033[H────\n❯ \n'
}

[ -z "$OPENING_DIALOG" ] || dialog "$OPENING_DIALOG"
mkdir -p "$(dirname "$transcript")"
echo "$prompt" >>"$transcript"
sed 's/^/remembers: /' "$transcript"
report UserPromptSubmit
while read -r line; do eval "$line"; done`;

/**
 * Puts a `claude` on the PATH that keeps a transcript and calls its hooks as the real one does. It runs each typed line
 * as shell text, in which `report EVENT [JSON_FIELDS]` fires a hook and `dialog TEXT` waits for an answer.
 */
export function installClaude(fleet) {
  fleet.installScript('claude', SCRIPT);
}

export function spawnClaude(fleet, name, goal, flags = []) {
  return fleet.json(['agent', 'new', '--type', 'claude', '--name', name, '--goal', goal, ...flags]);
}

export function transcriptOf(fleet, agent) {
  return join(fleet.home, '.claude/projects/stand-in', `${agent.session_id}.jsonl`);
}

export function argumentsOf(agent, run = 1) {
  return readFileSync(join(dirname(agent.checkout), `runs/${run}/arguments`), 'utf8')
    .split('\0')
    .slice(0, -1);
}
