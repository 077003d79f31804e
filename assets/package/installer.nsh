; Windows knows a file by its last extension, and Stepwell must not take over every .yaml.
; So it adds an entry to the right-click menu of those that end in .flow.yaml.
!define FLOW_VERB "Software\Classes\SystemFileAssociations\.yaml\shell\Stepwell"

!macro customInstall
  WriteRegStr SHCTX "${FLOW_VERB}" "" "Open in Stepwell"
  WriteRegStr SHCTX "${FLOW_VERB}" "AppliesTo" 'System.FileName:~>".flow.yaml"'
  WriteRegStr SHCTX "${FLOW_VERB}" "Icon" "$INSTDIR\${APP_EXECUTABLE_FILENAME}"
  WriteRegStr SHCTX "${FLOW_VERB}\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'
!macroend

!macro customUnInstall
  DeleteRegKey SHCTX "${FLOW_VERB}"
!macroend
