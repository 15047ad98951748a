/**
 * The whole config of Caco's private server. It takes no key from an agent but the two that leave.
 * With no `escape-time`, tmux drops a character of a long paste whose bytes reach it in two reads.
 * With it, tmux takes an Esc just before a key that leaves for Alt, so that pair is split again.
 * `remain-on-exit` must stay off: a paste or a change of focus in a dead pane crashes tmux 3.3, and every pane with it.
 */
export const SERVER_CONFIG = String.raw`
set -s escape-time 50
set -s exit-empty off
set -s extended-keys always
set -sq extended-keys-format csi-u
set -s focus-events on
set -s set-clipboard off
set -s default-terminal tmux-256color
set -as terminal-features ',xterm*:extkeys,tmux*:extkeys,*256color:RGB'
set -g prefix None
set -g prefix2 None
set -g status off
set -g assume-paste-time 0
set -g history-limit 10000
set -g update-environment ''
set -gw automatic-rename off
unbind -a -T root
bind -n C-q detach-client
bind -n C-] detach-client
bind -n M-C-q { send-keys Escape ; detach-client }
bind -n M-C-] { send-keys Escape ; detach-client }
`;
