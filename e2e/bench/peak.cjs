// Loaded before a command, to say on its way out how much memory it ever held.
process.on('exit', () => require('node:fs').writeSync(2, `\npeak ${process.resourceUsage().maxRSS * 1024}\n`))
