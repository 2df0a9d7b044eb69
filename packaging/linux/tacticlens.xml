<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tacticlens">
    <comment>TacticLens study</comment>
    <sub-class-of type="application/zip"/>
    <icon name="tacticlens"/>
    <glob pattern="*.tacticlens"/>
  </mime-type>
</mime-info>
