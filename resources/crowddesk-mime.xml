<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-crowddesk">
    <comment>CrowdDesk project</comment>
    <icon name="crowddesk"/>
    <glob pattern="*.crowddesk"/>
  </mime-type>
</mime-info>
