; A per-user installer. bundle.py gives the definitions that this file uses but does not make.
Target amd64-unicode
!ifdef FAST
  SetCompressor zlib
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif
!ifdef SIGN
  !finalize '${SIGN} "%1"' = 0
  !uninstfinalize '${SIGN} "%1"' = 0
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PROGRAM "$INSTDIR\runtime\TacticLens.exe"
!define SHORTCUT "$SMPROGRAMS\TacticLens.lnk"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\TacticLens"
!define EXTENSION_KEY "Software\Classes\.tacticlens"
!define STUDY_KEY "Software\Classes\TacticLens.Study"

Name "TacticLens"
OutFile "${OUTPUT}"
BrandingText "TacticLens ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\TacticLens"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "TacticLens"
VIAddVersionKey "FileDescription" "TacticLens Setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "The TacticLens developers"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDEBAR}"
!define MUI_WELCOMEPAGE_TEXT "This installs TacticLens ${VERSION} for you alone. It needs no administrator rights.\
  $\r$\n$\r$\nAn earlier version is replaced. Your studies and settings are kept."
!define MUI_FINISHPAGE_TEXT "TacticLens is now in your Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes TacticLens. Your studies and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A library that is loaded cannot be opened for writing; this one is loaded by the window and the command line alike.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\${PYTHON_LIBRARY}"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\${PYTHON_LIBRARY}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "TacticLens is open. Save your work, close it, and choose Retry." \
      /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only the folders that setup itself made are removed whole, so a study saved beside the program survives.
!macro RemoveProgram
  RMDir /r "$INSTDIR\runtime\Lib"
  RMDir /r "$INSTDIR\runtime\DLLs"
  Delete "$INSTDIR\runtime\*.dll"
  Delete "$INSTDIR\runtime\python.exe"
  Delete "$INSTDIR\runtime\TacticLens.com"
  Delete "${PROGRAM}"
  RMDir "$INSTDIR\runtime"
!macroend

!macro RefreshExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "TacticLens needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro WaitUntilClosed
  ; An older version's files must not mix with these.
  ${If} ${FileExists} "${PROGRAM}"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR\runtime"
  File /r "${RUNTIME}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  ; The shortcut, and the program started from the last page, begin in this folder.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"

  WriteRegStr HKCU "${EXTENSION_KEY}" "" "TacticLens.Study"
  WriteRegStr HKCU "${STUDY_KEY}" "" "TacticLens study"
  WriteRegStr HKCU "${STUDY_KEY}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${STUDY_KEY}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro RefreshExplorer

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "TacticLens"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "Publisher" "The TacticLens developers"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${EXTENSION_KEY}"
  DeleteRegKey HKCU "${STUDY_KEY}"
  !insertmacro RefreshExplorer
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
