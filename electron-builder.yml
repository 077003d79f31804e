appId: app.stepwell.desktop
productName: Stepwell
directories:
  output: dist
  buildResources: assets
icon: assets/icon.png
files:
  - LICENSE
  - out/{main,preload,renderer}/**
  - apps/*.yaml
  - assets/*.{png,ico}
  - workflows/*/**
  - "!node_modules/better-sqlite3/{deps,src}/**"
  - "!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)"
  - "!node_modules/node-addon-api/**"
  - "!node_modules/**/sbom.cdx.json"
  - "!node_modules/playwright-core/{bin,types,lib/vite}/**"
# Both native parts are Node-API builds, which suit any Electron.
npmRebuild: false
# There is no updater.
publish: null

electronFuses:
  # The commands, users' scripts and the processes for heavy work all run on Electron's Node.
  runAsNode: true
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: AppImage
  executableName: stepwell-app
  category: Development
  extraFiles:
    - { from: assets/package/install.sh, to: install.sh }
  extraResources:
    - { from: assets/package/bin/stepwell, to: bin/stepwell }
    - { from: assets/icon.png, to: icon.png }
    - { from: assets/package/stepwell.desktop, to: stepwell.desktop }
    - { from: assets/package/stepwell.xml, to: stepwell.xml }
  fileAssociations:
    - { ext: flow.yaml, description: Stepwell workflow, mimeType: application/x-stepwell-flow }

mac:
  target: dmg
  category: public.app-category.developer-tools
  extraResources:
    - { from: assets/package/bin/stepwell, to: bin/stepwell }
  # macOS knows a file by its last extension. As an alternate, Stepwell is under Open With and takes over nothing.
  fileAssociations:
    - { ext: yaml, name: Stepwell workflow, role: Editor, rank: Alternate }

win:
  target: nsis
  extraResources:
    - { from: assets/package/bin/stepwell.cmd, to: bin/stepwell.cmd }
nsis:
  include: assets/package/installer.nsh
