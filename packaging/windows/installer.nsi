; The per-user installer. installers.py defines VERSION, BUNDLE, ICON, REMOVAL and OUTPUT.

Unicode true
; Debian's NSIS can make a 64-bit installer, which 64-bit Wine runs. The usual NSIS makes a 32-bit one.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif

!include LogicLib.nsh
!include MUI2.nsh

!define WINDOW "$INSTDIR\panelsmith-window.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Panelsmith.Project"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Panelsmith"

Name "Panelsmith"
BrandingText "Panelsmith ${VERSION}, for research use"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Panelsmith"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Panelsmith will be removed. Your projects and reports stay where they are."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing, and changing its files would lose its work.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    FileOpen $0 "${PROGRAM}" a
    ${If} $0 != ""
      FileClose $0
      ${ExitDo}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Panelsmith is running. Save your work and close it, then choose Retry." /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\panelsmith.exe"
  ; Libraries left by an earlier version would be loaded in place of the new ones.
  ${If} ${FileExists} "${WINDOW}"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; The shortcut starts in this folder, so that files are not saved among the program's.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Panelsmith.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.panelsmith" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Panelsmith project"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${ENTRY}" DisplayName "Panelsmith"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\panelsmith.exe"
  ; Files go by name and folders only when empty, so a project saved here survives.
  !include "${REMOVAL}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Panelsmith.lnk"

  DeleteRegKey HKCU "${CLASSES}\.panelsmith"
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro RefreshFileTypes
SectionEnd
