; Installs for one user, without an administrator. package.py defines VERSION, PROGRAM, ICONS and SETUP.
!ifndef NSIS_WIN32_MAKENSIS
  Target amd64-unicode ; Wine may lack its 32-bit half, and NSIS for Windows has only the 32-bit stubs
!else
  Unicode true
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh

!define WINDOW "$INSTDIR\crowddeskw.exe"
!define CLASSES "Software\Classes"
!define TYPE "CrowdDesk.Project"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\CrowdDesk"

Name "CrowdDesk"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\CrowdDesk"
InstallDirRegKey HKCU "${UNINSTALL}" "InstallLocation"
BrandingText "CrowdDesk ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "CrowdDesk"
VIAddVersionKey "FileDescription" "CrowdDesk Setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "MIT licence; see Help > About CrowdDesk"

!define MUI_ICON "${ICONS}\crowddesk.ico"
!define MUI_UNICON "${ICONS}\crowddesk.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ICONS}\setup.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install CrowdDesk"
!define MUI_WELCOMEPAGE_TEXT "CrowdDesk is installed for you alone, and needs no administrator.$\n$\nIt works offline: your images and answers stay on this computer."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "CrowdDesk is ready"
!define MUI_FINISHPAGE_TEXT "If you were sent a .crowddesk file, double-click it to start answering.$\n$\nCrowdDesk is also in the Start menu."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Open CrowdDesk now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "CrowdDesk will be removed. Your projects, images, settings and backups stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION "CrowdDesk is open. Close it, then choose Retry. Your answers are already saved." /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what we installed: whatever else someone saved in the folder stays.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\crowddesk.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\crowddesk\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\crowddesk.exe"
  Delete "${WINDOW}"
!macroend

; Takes our folder out of the user's PATH, and then appends ADDED. A PATH too long for NSIS is left alone.
!macro EditPath ADDED
  StrCpy $1 0
  ${Do}
    EnumRegValue $2 HKCU "Environment" $1
    IntOp $1 $1 + 1
    ${IfThen} $2 == "Path" ${|} ${Break} ${|}
  ${LoopUntil} $2 == ""
  ClearErrors
  ReadRegStr $0 HKCU "Environment" "Path"
  StrLen $1 "$0;;;$INSTDIR"
  ${If} ${Errors}
  ${AndIf} $2 == "Path"
    StrCpy $1 ${NSIS_MAX_STRLEN}
  ${EndIf}
  ${If} $1 < ${NSIS_MAX_STRLEN}
    ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $0
    StrCpy $0 $0 -1
    StrCpy $0 "$0${ADDED}" "" 1
    WriteRegExpandStr HKCU "Environment" "Path" $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "CrowdDesk needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\CrowdDesk.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.crowddesk" "" "${TYPE}"
  WriteRegStr HKCU "${CLASSES}\${TYPE}" "" "CrowdDesk project"
  WriteRegStr HKCU "${CLASSES}\${TYPE}\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr HKCU "${CLASSES}\${TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}
  !insertmacro EditPath ";$INSTDIR"

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "CrowdDesk"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL}" "EstimatedSize" $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\CrowdDesk.lnk"
  DeleteRegKey HKCU "${CLASSES}\.crowddesk"
  DeleteRegKey HKCU "${CLASSES}\${TYPE}"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${RefreshShellIcons}
  !insertmacro EditPath ""
SectionEnd
