import {homedir} from 'node:os';
import {join} from 'node:path';
import {SIGNATURE, type Service, type ServiceFile} from './service.ts';

export function systemdUnit({suffix, argv, environment}: Service): ServiceFile {
  const name = `caco${suffix}.service`;
  const [program = '', ...args] = argv;
  const variables = Object.entries(environment).map(([key, value]) => `Environment=${quote(`${key}=${value}`)}`);
  const text = `# ${SIGNATURE}
[Unit]
Description=Caco, the daemon of a fleet of coding agents

[Service]
ExecStart=${[program, ...args.map((arg) => arg.replaceAll('$', () => '$$'))].map(quote).join(' ')}
${variables.join('\n')}
Restart=on-failure
RestartSec=5
# Agents outlive the daemon, and their terminals are in its control group.
KillMode=process
# Nor may an agent that runs out of memory take the daemon with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
  const systemctl = (...words: string[]) => ['systemctl', '--user', ...words];
  return {
    path: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', name),
    text,
    switchOn: [systemctl('daemon-reload'), systemctl('enable', '--now', name)],
    switchOff: [systemctl('stop', name), systemctl('daemon-reload')],
  };
}

/** systemd reads C escapes between double quotes, and `%` as the start of a specifier. */
function quote(word: string): string {
  const escaped = word.replace(/[\\"\x00-\x1f]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `"${escaped.replaceAll('%', '%%')}"`;
}
