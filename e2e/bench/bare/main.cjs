const { app, BrowserWindow } = require('electron')

const [page, home] = process.argv.slice(-2)
app.setPath('userData', home)
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800, autoHideMenuBar: true }).loadFile(page))
