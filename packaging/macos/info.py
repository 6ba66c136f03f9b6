"""What the application tells macOS about itself and its documents."""

PROJECT_TYPE = "org.crowddesk.project"

INFO = {
    "CFBundleIdentifier": "org.crowddesk.CrowdDesk",
    "CFBundleName": "CrowdDesk",
    "CFBundleDisplayName": "CrowdDesk",
    "LSApplicationCategoryType": "public.app-category.productivity",
    "LSMinimumSystemVersion": "14.0",  # that of the onnxruntime, NumPy and SciPy wheels
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "NSRequiresAquaSystemAppearance": False,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "CrowdDesk project",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "crowddesk.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": PROJECT_TYPE,
            "UTTypeDescription": "CrowdDesk project",
            "UTTypeIconFile": "crowddesk.icns",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {
                "public.filename-extension": ["crowddesk"],
                "public.mime-type": ["application/x-crowddesk"],
            },
        }
    ],
}
