vulnlore_add_group(
  PUBLIC vulnlore::base vulnlore::ml vulnlore::source vulnlore::analysis vulnlore::advisory
    vulnlore::corpus)
