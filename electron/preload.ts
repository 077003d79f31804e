import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge } from '#shared/api.ts'

const bridge: Bridge = {
  call: (channel, input) => ipcRenderer.invoke('call', channel, input),
  listen(hear) {
    ipcRenderer.on('news', (_event, news) => hear(news))
  },
}

contextBridge.exposeInMainWorld('stepwell', bridge)
