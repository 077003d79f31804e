import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge } from '#shared/api.ts'

const bridge: Bridge = {
  call: (channel, input) => ipcRenderer.invoke('call', channel, input),
  listen(hear) {
    ipcRenderer.on('change', (_, event) => hear(event))
  },
}

contextBridge.exposeInMainWorld('stepwell', bridge)
