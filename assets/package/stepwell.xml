<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stepwell-flow">
    <comment>Stepwell workflow</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.flow.yaml"/>
  </mime-type>
</mime-info>
