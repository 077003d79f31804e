/** The window's colours, at sizes for a thumb. Under 16px a phone zooms in on a field. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f4f4f6; --card: #fff; --text: #1b1b21; --muted: #62626f; --line: #e3e3e8;
  --edge: #b9b9c4; --accent: #5a48dc; --fill: #5a48dc; --red: #c2262f; --green: #17753c }
@media (prefers-color-scheme: dark) {
  :root { --page: #111114; --card: #1c1c21; --text: #ececf1; --muted: #a0a0ae; --line: #2d2d35; --edge: #4d4d59;
    --accent: #a79cff; --fill: #6a59ec; --red: #ff8585; --green: #5ccb86 }
}
* { box-sizing: border-box; margin: 0 }
body { background: var(--card); color: var(--text); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 560px; margin: 0 auto; padding: 32px 20px }
@media (min-width: 600px) {
  body { padding: 56px 0; background: var(--page) }
  main { padding: 40px; border: 1px solid var(--line); border-radius: 14px; background: var(--card) }
}
h1 { font-size: 24px; font-weight: 650; line-height: 1.25; letter-spacing: -0.015em }
.lead { margin-top: 6px; color: var(--muted); white-space: pre-line }
form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px; margin-top: 28px }
fieldset { min-width: 0; padding: 0; border: 0 }
label, legend { display: block; margin-bottom: 6px; padding: 0; font-size: 15px; font-weight: 550 }
small { margin-left: 4px; color: var(--muted); font-size: 13px; font-weight: 400 }
input, select, textarea, button { font: inherit; color: inherit }
input:not([type=checkbox]), select, textarea { display: block; width: 100%; min-height: 44px; padding: 9px 12px;
  border: 1px solid var(--edge); border-radius: 8px; background: var(--card) }
textarea { resize: vertical }
::placeholder { color: var(--muted) }
input[type=file] { padding: 8px; border-style: dashed; color: var(--muted); font-size: 15px }
::file-selector-button { margin-right: 12px; padding: 7px 12px; border: 0; border-radius: 6px; background: var(--line);
  color: var(--text); font: inherit; font-weight: 550 }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
.field [aria-invalid] { border-color: var(--red) }
.measured { display: flex; align-items: center; gap: 10px }
.measured span { flex: none; color: var(--muted) }
.box { display: flex; align-items: center; gap: 10px; min-height: 36px; margin: 0; font-size: 16px; font-weight: 400 }
.box input { flex: none; width: 20px; height: 20px; accent-color: var(--fill) }
.help, .fault { margin-top: 6px; color: var(--muted); font-size: 14px }
.fault { color: var(--red) }
.alert { margin-top: 20px; padding: 10px 14px; border: 1px solid var(--red); border-radius: 8px; font-size: 15px }
button { min-height: 48px; margin-top: 4px; border: 0; border-radius: 8px; background: var(--fill); color: #fff;
  font-weight: 600; cursor: pointer }
button:hover { filter: brightness(1.08) }
svg { display: block; width: 44px; margin-bottom: 16px; padding: 8px; border-radius: 50%; fill: none; stroke: currentColor;
  stroke-width: 2.2; stroke-linecap: round; stroke-linejoin: round; background: color-mix(in srgb, currentColor 13%, transparent) }
.done { color: var(--green) }
.failed { color: var(--red) }
.working { color: var(--accent) }
@media (prefers-reduced-motion: no-preference) { .working { animation: turn 1s linear infinite } }
@keyframes turn { to { rotate: 1turn } }
.reply { margin-top: 20px; padding: 16px; border-radius: 10px; background: var(--page); white-space: pre-wrap }
dt { color: var(--muted); font-size: 14px }
dd + dt { margin-top: 12px }
a { display: inline-block; margin-top: 16px; padding: 10px 0; color: var(--accent); font-weight: 550 }
`
