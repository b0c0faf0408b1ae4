"""What a work log shows of demand, times, skills and the people present. Nothing here simulates."""
