#!/bin/sh
# Gives this user the `stepwell` command and a menu entry, and opens .flow.yaml files with the app in this folder.
# With --remove it takes those away again. It copies no program, so run it again if the folder moves.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
command="$HOME/.local/bin/stepwell"
entry="$data/applications/stepwell.desktop"
type="$data/mime/packages/stepwell.xml"

if [ "${1:-}" = --remove ]; then
  rm -f "$command" "$entry" "$type"
else
  case $here in *[\"\`\$\\%]*)
    echo 'Move this folder to a path that has none of " ` $ \ % in it.' >&2
    exit 1
  esac
  mkdir -p "${command%/*}" "${entry%/*}" "${type%/*}"
  ln -sf "$here/resources/bin/stepwell" "$command"
  {
    grep -v '^Exec=\|^Icon=' "$here/resources/stepwell.desktop"
    printf 'Exec="%s/stepwell-app" %%f\nIcon=%s/resources/icon.png\n' "$here" "$here"
  } >"$entry"
  cp "$here/resources/stepwell.xml" "$type"
  echo "Stepwell is in your menu, and its command is $command."
fi

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime" 2>/dev/null || true; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications" || true; fi
