import {homedir, userInfo} from 'node:os';
import {join} from 'node:path';
import {SIGNATURE, type Service, type ServiceFile} from './service.ts';

const escape = (text: string) => text.replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const string = (text: string) => `<string>${escape(text)}</string>`;

export function launchdAgent({suffix, argv, environment}: Service): ServiceFile {
  const label = `caco.daemon${suffix}`;
  const path = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`);
  const variables = Object.entries(environment).map(([key, value]) => `<key>${key}</key>${string(value)}`);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${SIGNATURE} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key>
  <dict><key>SuccessfulExit</key><false/></dict>
  <!-- Agents outlive the daemon. -->
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
  const domain = `gui/${userInfo().uid}`;
  return {
    path,
    text,
    switchOn: [['launchctl', 'bootstrap', domain, path]],
    switchOff: [['launchctl', 'bootout', `${domain}/${label}`]],
  };
}
