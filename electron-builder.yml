appId: app.stepwell.desktop
productName: Stepwell
directories:
  output: dist
  buildResources: assets
files:
  - out/{main,preload,renderer}/**
  - assets/*.png
  - workflows/{starter,starter-files,templates}/**
  - "!node_modules/better-sqlite3/{deps,src}/**"
# Both native parts are Node-API builds, which suit any Electron.
npmRebuild: false
icon: assets/icon.png
linux:
  executableName: stepwell
  category: Development
